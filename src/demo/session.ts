import { randomUUID } from 'node:crypto';
import { asString, asText, type JsonObject } from '../json';
import { Lanes, type Write } from './lanes';
import type { Script, ScriptedPrompt } from './script';
import { playTurn, recorded, type Stage } from './turn';

export interface SessionOptions {
  readonly script: Script;
  readonly pace: Stage['pace'];
  /** How long a display frame lags, in milliseconds. */
  readonly lag: () => number;
  readonly history?: JsonObject[];
}

export type PostReply = readonly [status: number, body: JsonObject];

const MODELS = ['scripted', 'scripted-light'];
const OK: PostReply = [200, { status: 'ok' }];

/** One agent that speaks Reyn's protocol from a script, with no transport of its own. */
export class ScriptedSession implements Stage {
  readonly lanes: Lanes;
  readonly history: JsonObject[];
  readonly pace: Stage['pace'];
  waitingOn: string | null = null;
  tokens = 0;
  /** The connections that can answer; the first is the driver. */
  attached: string[] = [];
  pending: (ScriptedPrompt & { id: string; settle(answer?: string): void }) | undefined;
  #queue: { msg_id: string; chain_id: string; text: string; meta: JsonObject }[] = [];
  #turn: AbortController | undefined;
  #seq = 0;
  #model = 'scripted';

  constructor(private readonly options: SessionOptions) {
    this.lanes = new Lanes(() => this.#state(), options.lag);
    this.history = options.history ?? [];
    this.pace = options.pace;
  }

  get idle(): boolean {
    return !this.#turn && this.#queue.length === 0;
  }

  /** Returns the function that closes the stream. */
  connect(id: string, write: Write): () => void {
    this.attached.push(id);
    this.lanes.add(write, this.history);
    return () => {
      this.lanes.remove(write);
      this.attached = this.attached.filter((each) => each !== id);
    };
  }

  seize(id: string): PostReply {
    if (!this.attached.includes(id)) return [409, { seized: false, error: 'seize refused' }];
    this.attached = [id, ...this.attached.filter((each) => each !== id)];
    return [200, { seized: true }];
  }

  post(id: string, body: JsonObject): PostReply {
    switch (body.type) {
      case 'user_message':
        return this.#submit(id, asText(body.text));
      case 'TOOL_CALL_RESULT':
        return this.#answer(id, body);
      case 'slash_command':
        return [200, { status: 'ok', ran: this.#command(asText(body.name), asText(body.args)) }];
      case 'cancel_inflight':
        this.#turn?.abort();
        this.pending?.settle();
        return OK;
      case 'cancel_queued':
        if (!this.#queue.some((item) => item.msg_id === body.msg_id)) return OK;
        this.#queue = this.#queue.filter((item) => item.msg_id !== body.msg_id);
        this.lanes.event('inbox_cancel', { msg_id: body.msg_id, seq: ++this.#seq });
        return OK;
      case 'session_list_request':
        return [200, { status: 'ok', sessions: [{ sid: 'main', attached: true }] }];
      default:
        return OK;
    }
  }

  ask(prompt: ScriptedPrompt): Promise<string | undefined> {
    if (this.attached.length === 0) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const id = randomUUID();
      const settle = (answer?: string): void => {
        this.pending = undefined;
        resolve(answer);
      };
      this.pending = { ...prompt, id, settle };
      this.lanes.display('intervention', prompt.prompt, {
        ...prompt,
        intervention_id: id,
        intervention_kind: prompt.kind,
      });
    });
  }

  dispose(): void {
    this.#queue = [];
    this.lanes.dispose();
    this.#turn?.abort();
    this.pending?.settle();
  }

  #state(): JsonObject {
    const { pending } = this;
    return {
      attached_name: 'default',
      agent_names: ['default'],
      model: this.#model,
      model_classes: MODELS,
      cost_agent: this.tokens * 2e-6,
      agent_tokens: this.tokens,
      ctx_used: 1200 + this.history.length * 40,
      ctx_window: 128_000,
      waiting_on: this.waitingOn,
      pending_intervention_head: pending
        ? { id: pending.id, prompt: pending.prompt, detail: pending.detail, choices: pending.choices ?? [] }
        : null,
      queue: [...this.#queue],
      queue_seq: this.#seq,
      turn_active: this.#turn !== undefined,
      halted_reason: null,
    };
  }

  #submit(connection: string, text: string): PostReply {
    const item = {
      msg_id: randomUUID().slice(0, 8),
      chain_id: randomUUID(),
      text,
      meta: { auth_connection_id: connection },
    };
    this.#queue.push(item);
    this.lanes.event('user_submitted', { ...item, seq: ++this.#seq });
    if (!this.#turn) void this.#drain();
    return [200, { status: 'ok', msg_id: item.msg_id }];
  }

  async #drain(): Promise<void> {
    for (let item = this.#queue.shift(); item; item = this.#queue.shift()) {
      const { chain_id, text } = item;
      const { signal } = (this.#turn = new AbortController());
      this.history.push(recorded('user', text));
      this.lanes.event('turn_started', { kind: 'user', chain_id, seq: ++this.#seq });
      await playTurn(this, chain_id, this.options.script(text), signal).then(
        () => this.lanes.event('turn_completed', { chain_id }),
        () => this.history.push(recorded('system', 'Turn interrupted by user.', { chain_id })),
      );
      this.waitingOn = null;
      if (this.#queue.length === 0) this.#turn = undefined;
      this.lanes.event('turn_settled', { kind: 'user', chain_id });
    }
  }

  #answer(connection: string, body: JsonObject): PostReply {
    const { pending } = this;
    if (this.attached[0] !== connection) return [409, { answered: false, error: 'not the active driver' }];
    const choice = pending?.choices?.find(({ id }) => id === body.choiceId);
    if (!pending || pending.id !== body.toolCallId || (pending.choices && !choice)) {
      return [409, { answered: false, reason: 'no matching pending intervention for id' }];
    }
    const intervention_id = pending.id;
    const text = choice?.label ?? asString(body.text) ?? '';
    pending.settle(choice?.id ?? text);
    this.history.push(
      recorded('intervention_resolved', pending.prompt, {
        intervention_id,
        prompt: pending.prompt,
        _answer_label: text,
      }),
    );
    this.lanes.event('user_answered_intervention', {
      intervention_id,
      choice_id: choice?.id ?? null,
      answer_text: choice ? '' : text,
    });
    this.lanes.send('TOOL_CALL_RESULT', {
      _reyn: { frame: 'intervention_tool_result', intervention_id, status: 'answered' },
    });
    this.lanes.event('intervention_answer_submitted', { intervention_id, text });
    return [200, { answered: true }];
  }

  #command(name: string, args: string): boolean {
    const say = (text: string, kind = 'system'): true => (this.lanes.display(kind, text), true);
    if (name === 'cost')
      return say(`default: ${this.tokens} tokens, $${(this.tokens * 2e-6).toFixed(4)} (scripted figures)`);
    if (name === 'agents') return say('agents:\n  * default    a script, not a model');
    if (name === 'clear-history') return say(`Cleared ${this.history.splice(0).length} history entries.`);
    if (name !== 'model') return false;
    if (args && !MODELS.includes(args))
      return say(`unknown model class '${args}'; available: ${MODELS.join(', ')}`, 'error');
    this.#model = args || this.#model;
    return say(args ? `model → ${args}` : `model: ${this.#model}\navailable: ${MODELS.join(', ')}`);
  }
}
