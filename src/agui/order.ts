import type { AguiEvent } from './events';

type Kind = 'message' | 'call' | 'reasoning message' | 'reasoning span' | 'step' | 'subagent';
type Step = 'start' | 'continue' | 'end';

const STEPS = new Map<AguiEvent['type'], readonly [Kind, Step]>([
  ['TEXT_MESSAGE_START', ['message', 'start']],
  ['TEXT_MESSAGE_CONTENT', ['message', 'continue']],
  ['TEXT_MESSAGE_END', ['message', 'end']],
  ['TOOL_CALL_START', ['call', 'start']],
  ['TOOL_CALL_ARGS', ['call', 'continue']],
  ['TOOL_CALL_END', ['call', 'end']],
  ['REASONING_MESSAGE_START', ['reasoning message', 'start']],
  ['REASONING_MESSAGE_CONTENT', ['reasoning message', 'continue']],
  ['REASONING_MESSAGE_END', ['reasoning message', 'end']],
  ['REASONING_START', ['reasoning span', 'start']],
  ['REASONING_END', ['reasoning span', 'end']],
  ['STEP_STARTED', ['step', 'start']],
  ['STEP_FINISHED', ['step', 'end']],
  ['SUBAGENT_STARTED', ['subagent', 'start']],
  ['SUBAGENT_FINISHED', ['subagent', 'end']],
  ['SUBAGENT_ERROR', ['subagent', 'end']],
]);

/** The call, message, step or subagent that an event is about. */
export function subjectId(event: AguiEvent): string {
  if ('toolCallId' in event) return event.toolCallId ?? '';
  if ('messageId' in event) return event.messageId ?? '';
  if ('stepName' in event)
    return event.subagentRunId === undefined ? event.stepName : `${event.subagentRunId}/${event.stepName}`;
  return event.subagentRunId ?? '';
}

/** The ordering rules of one response stream. */
export class Order {
  #phase: 'new' | 'running' | 'finished' | 'failed' = 'new';
  /** For each kind, the owner of each open id. */
  readonly #open = new Map<Kind, Map<string, string | undefined>>();

  /** Says which rule the event breaks, if any. Only a run's end counts although it breaks one. */
  check(event: AguiEvent): string | undefined {
    const { type } = event;
    const phase = this.#phase;
    if (type === 'RUN_STARTED') {
      this.#phase = 'running';
      return phase === 'running' ? 'RUN_STARTED came inside a run' : undefined;
    }
    if (type === 'RUN_ERROR' || type === 'RUN_FINISHED') {
      const [left] = [...this.#open].flatMap(([kind, ids]) => [...ids.keys()].map((id) => `${kind} "${id}"`));
      this.#open.clear();
      this.#phase = type === 'RUN_ERROR' ? 'failed' : 'finished';
      if (type === 'RUN_ERROR') return phase === 'failed' ? 'RUN_ERROR came twice' : undefined;
      if (phase !== 'running') return 'RUN_FINISHED came outside a run';
      return left && `RUN_FINISHED came while ${left} was open`;
    }
    if (phase !== 'running')
      return `${type} came ${phase === 'new' ? 'before RUN_STARTED' : 'after the run had ended'}`;
    const rule = STEPS.get(type);
    return rule && this.#checkItem(event, rule[0], rule[1]);
  }

  #checkItem(event: AguiEvent, kind: Kind, step: Step): string | undefined {
    const id = subjectId(event);
    let open = this.#open.get(kind);
    if (!open) this.#open.set(kind, (open = new Map<string, string | undefined>()));
    if (step === 'start') {
      if (open.has(id)) return `${event.type} came for ${kind} "${id}", which is already open`;
      open.set(id, event.subagentRunId);
      return undefined;
    }
    if (!open.has(id)) return `${event.type} came for ${kind} "${id}", which is not open`;
    if (event.subagentRunId !== undefined && event.subagentRunId !== open.get(id)) {
      return `${event.type} for ${kind} "${id}" names another subagent than its start`;
    }
    if (step === 'end') open.delete(id);
    return undefined;
  }
}
