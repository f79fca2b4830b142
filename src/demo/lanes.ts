import type { JsonObject } from '../json';

export type Write = (event: string, data: JsonObject) => void;

const EVENT_NAMES: Readonly<Record<string, string>> = {
  turn_started: 'RUN_STARTED',
  turn_completed: 'RUN_FINISHED',
  turn_settled: 'RUN_FINISHED',
  agent_delta: 'TEXT_MESSAGE_CONTENT',
  tool_called: 'TOOL_CALL_START',
  tool_returned: 'TOOL_CALL_END',
  tool_failed: 'TOOL_CALL_END',
  agent: 'TEXT_MESSAGE_CONTENT',
  reasoning: 'REASONING_MESSAGE_CONTENT',
  error: 'RUN_ERROR',
};

/** Writes to every stream as Reyn does: events at once, display frames late, and STATE after each. */
export class Lanes {
  readonly #streams = new Map<Write, JsonObject>();
  readonly #lagging: (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly state: () => JsonObject,
    private readonly lag: () => number,
  ) {}

  add(write: Write, history: readonly JsonObject[]): void {
    const snapshot = this.state();
    this.#streams.set(write, snapshot);
    write('MESSAGES_SNAPSHOT', { _reyn: { frame: 'messages', messages: history } });
    write('STATE_SNAPSHOT', { snapshot, _reyn: { frame: 'state', snapshot } });
  }

  remove(write: Write): void {
    this.#streams.delete(write);
  }

  event(type: string, data: JsonObject): void {
    this.send(EVENT_NAMES[type] ?? 'CUSTOM', { _reyn: { frame: 'event', type, data } });
  }

  display(kind: string, text: string, meta: JsonObject = {}): void {
    this.#lagging.push(() =>
      this.send(EVENT_NAMES[kind] ?? 'CUSTOM', { _reyn: { frame: 'display', kind, text, meta } }),
    );
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      for (const send of this.#lagging.splice(0)) send();
    }, this.lag());
  }

  send(event: string, data: JsonObject): void {
    const state = this.state();
    for (const [write, sent] of [...this.#streams]) {
      this.#streams.set(write, state);
      write(event, data);
      const changed = Object.entries(state).filter(
        ([key, value]) => value !== sent[key] && JSON.stringify(value) !== JSON.stringify(sent[key]),
      );
      const delta = Object.fromEntries(changed);
      if (changed.length > 0) write('STATE_DELTA', { delta, _reyn: { frame: 'state_delta', delta } });
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#streams.clear();
  }
}
