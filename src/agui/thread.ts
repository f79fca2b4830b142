import { randomUUID } from 'node:crypto';
import type { Row, RowState, Usage } from '../conversation/rows';
import type { Interrupt, Message, ToolCall } from './events';

/** Marks the results that we write for calls that got none. */
export const NO_RESULT = 'No result was reported for this tool call.';

/** Something that the transcript shows but the wire's messages do not hold. */
export interface Mark {
  /** The message that it follows. */
  after?: string;
  row?: Row;
  /** The subagent that it is inside. */
  owner?: string;
  /** The subagent that its row stands for. */
  subagent?: string;
  /** The row of the call that was open when it came. */
  beforeCall?: string;
  /** The row of a call or text that came here, though it belongs to an earlier message. */
  late?: string;
  /** How the turn stood when a run ended here. */
  end?: { state?: RowState; usage?: Usage | null };
  /** The rows of the calls that were stopped or refused here. */
  cancelled?: string[];
  /** The rows of calls that are known not to have run, whatever result they get. */
  refused?: string[];
}

/** What the last run ended to ask. */
export interface Pause {
  /** The name of its dialect. */
  dialect: string;
  interrupts: Interrupt[];
  /** Answers have gone out, and nothing shows whether the agent took them. */
  isSent?: boolean;
}

export interface ThreadData {
  id: string;
  title: string;
  messages: Message[];
  state: unknown;
  pause?: Pause;
  /** Where one address serves several agents, the one that this thread is with. */
  agent?: string;
  marks: Mark[];
}

export interface CallEntry {
  readonly call: ToolCall;
  readonly message: Message;
  result?: Message;
}

export const newThread = (): ThreadData => ({
  id: randomUUID(),
  title: '',
  messages: [],
  state: {},
  marks: [],
});

/** The wire's own history, which the client holds and sends with every run. */
export class Thread {
  readonly #messages = new Map<string, Message>();
  readonly #calls = new Map<string, CallEntry>();

  constructor(readonly data: ThreadData) {
    this.#index();
  }

  message(id: string | undefined): Message | undefined {
    return id === undefined ? undefined : this.#messages.get(id);
  }

  /** The newest call with this id; some providers number their calls afresh in each turn. */
  call(id: string | null | undefined): CallEntry | undefined {
    return typeof id === 'string' ? this.#calls.get(id) : undefined;
  }

  add(message: Message): Message {
    this.data.messages.push(message);
    this.#messages.set(message.id, message);
    return message;
  }

  addCall(call: ToolCall, parentId: string | undefined, subagentRunId: string | undefined): CallEntry {
    const parent = this.message(parentId);
    const id =
      [parentId, call.id].find((each) => each !== undefined && !this.#messages.has(each)) ?? randomUUID();
    const message =
      parent?.role === 'assistant' ? parent : this.add({ id, role: 'assistant', subagentRunId });
    (message.toolCalls ??= []).push(call);
    const entry = { call, message };
    this.#calls.set(call.id, entry);
    return entry;
  }

  /** Model providers insist that results follow their call's message directly. */
  addResult(result: Message): void {
    const { messages } = this.data;
    const entry = this.call(result.toolCallId);
    const earlier = entry?.result;
    const replaces = earlier && (earlier.id === result.id || earlier.error === NO_RESULT);
    if (replaces) this.#messages.delete(earlier.id);
    if (this.#messages.has(result.id)) result.id = randomUUID();
    if (replaces) {
      messages[messages.lastIndexOf(earlier)] = result;
      for (const mark of this.data.marks) if (mark.after === earlier.id) mark.after = result.id;
    } else {
      let at = entry ? messages.lastIndexOf(entry.message) + 1 : messages.length;
      while (messages[at]?.role === 'tool') at++;
      messages.splice(at, 0, result);
    }
    this.#messages.set(result.id, result);
    if (entry) entry.result = result;
  }

  unanswered(): CallEntry[] {
    return [...this.#calls.values()].filter(({ result }) => !result);
  }

  /**
   * Takes a messages snapshot, by id. Marks keep their turn; `sticky` ones, which belong to the
   * running run, survive even when their turn does not.
   */
  reconcile(snapshot: readonly Message[], sticky: ReadonlySet<Mark>): void {
    const incoming = new Map(snapshot.map((message) => [message.id, message]));
    const ours = new Set(
      ['activity', 'reasoning'].filter((role) => !snapshot.some((message) => message.role === role)),
    );
    const survivor = new Map<string | undefined, string | undefined>();
    const kept: Message[] = [];
    let anchor: string | undefined;
    for (const message of this.data.messages) {
      const next = incoming.get(message.id) ?? (ours.has(message.role) ? message : undefined);
      incoming.delete(message.id);
      if (next) kept.push(next);
      if (next || message.role === 'user') anchor = next?.id;
      survivor.set(message.id, anchor);
    }
    const messages = (this.data.messages = withResultsAfterCalls([...kept, ...incoming.values()]));
    this.data.marks = this.data.marks.filter((mark) => {
      mark.after = survivor.get(mark.after) ?? (sticky.has(mark) ? messages.at(-1)?.id : undefined);
      return mark.after !== undefined || sticky.has(mark);
    });
    this.#index();
  }

  #index(): void {
    this.#messages.clear();
    this.#calls.clear();
    for (const message of this.data.messages) {
      this.#messages.set(message.id, message);
      for (const call of message.toolCalls ?? []) this.#calls.set(call.id, { call, message });
      const entry = message.role === 'tool' ? this.call(message.toolCallId) : undefined;
      if (entry) entry.result = message;
    }
  }
}

function withResultsAfterCalls(messages: readonly Message[]): Message[] {
  const blocks: Message[][] = [];
  const blockOfCall = new Map<unknown, Message[]>();
  for (const message of messages) {
    const block = (message.role === 'tool' && blockOfCall.get(message.toolCallId)) || [];
    if (block.push(message) === 1) blocks.push(block);
    for (const { id } of message.toolCalls ?? []) blockOfCall.set(id, block);
  }
  return blocks.flat();
}
