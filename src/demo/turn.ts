import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../json';
import type { Lanes } from './lanes';
import type { ScriptedCall, ScriptedPrompt, ScriptedRound } from './script';

export interface Stage {
  readonly lanes: Lanes;
  readonly history: JsonObject[];
  readonly pace: { readonly chunk: number; readonly milliseconds: number };
  waitingOn: string | null;
  tokens: number;
  /** Resolves with the answer's choice id or text; with nothing when it is denied. */
  ask(prompt: ScriptedPrompt): Promise<string | undefined>;
}

export const recorded = (kind: string, text: string, meta: JsonObject = {}): JsonObject => ({
  kind,
  text,
  meta: { _restored: true, ...meta },
});

/** Plays one turn's rounds in the real server's order. Rejects when `signal` cancels it. */
export async function playTurn(
  stage: Stage,
  chain_id: string,
  rounds: readonly ScriptedRound[],
  signal: AbortSignal,
): Promise<void> {
  const { lanes, history, pace } = stage;
  const pause = (milliseconds: number): Promise<void> =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const cancel = (): void => {
        clearTimeout(timer);
        reject(new Error('cancelled'));
      };
      const timer = setTimeout(() => {
        signal.removeEventListener('abort', cancel);
        resolve();
      }, milliseconds);
      signal.addEventListener('abort', cancel);
    });

  async function playCall(
    { tool, args, result, milliseconds = 0, asks }: ScriptedCall,
    call_id: string,
  ): Promise<JsonObject> {
    const hash = `${tool}${JSON.stringify(args).length}`;
    const ids = { tool, chain_id, call_id };
    stage.waitingOn = `Running ${tool}`;
    lanes.event('tool_called', { ...ids, args_hash: hash, args });
    lanes.display('tool_call_started', tool, { ...ids, op_id: hash, args });
    const answer = asks ? await stage.ask(asks) : 'yes';
    await pause(milliseconds);
    const refused = answer === undefined || answer === 'no';
    const outcome = refused
      ? { error_kind: 'handler_error', error_message: 'It was not approved.' }
      : { result };
    const kind = refused ? 'tool_call_failed' : 'tool_call_completed';
    lanes.event(refused ? 'tool_failed' : 'tool_returned', {
      ...ids,
      args_hash: hash,
      ...(refused ? { message: outcome.error_message } : outcome),
    });
    lanes.display(kind, tool, { ...ids, op_id: hash, ...outcome });
    return recorded('tool_call_started', tool, {
      tool,
      args,
      _result_kind: kind,
      _result: refused ? outcome : { result: JSON.stringify(result) },
    });
  }

  for (const [index, { reasoning, text, calls = [] }] of rounds.entries()) {
    stage.waitingOn = 'Thinking';
    await pause(pace.milliseconds);
    for (let at = 0; at < text.length; at += pace.chunk) {
      lanes.event('agent_delta', { text: text.slice(at, at + pace.chunk), chain_id, round_index: index + 1 });
      await pause(pace.milliseconds);
    }
    const call_id = randomUUID();
    const usage = {
      prompt_tokens: 1200 + history.length * 40,
      completion_tokens: Math.ceil(text.length / 4),
    };
    stage.tokens += usage.prompt_tokens + usage.completion_tokens;
    if (reasoning) lanes.display('reasoning', reasoning, { chain_id });
    lanes.display('agent', text, { chain_id, call_id, ...usage, dispatched_tool_calls: calls.length > 0 });
    const finished = text ? [recorded('agent', text)] : [];
    for (const call of calls) finished.push(await playCall(call, call_id));
    history.push(...finished);
  }
}
