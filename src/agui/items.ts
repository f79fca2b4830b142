import { t } from '@vscode/l10n';
import type { Conversation } from '../conversation/conversation';
import type { Row, RowState } from '../conversation/rows';
import type { JsonObject } from '../json';
import { argumentFacts, callRow, messageRow, type Drawing } from './drawing';
import type { DeltaEvent, EventOf, Message } from './events';
import { isHelperCall } from './interrupts/helperCalls';
import type { Marks } from './marks';
import type { Patcher } from './patch';
import type { CallEntry, Thread } from './thread';

/** Past this length, a call's row is brought up to date only at its end. */
const LIVE_ARGUMENTS_LENGTH = 1_000;

interface Streaming {
  readonly message: Message;
  readonly row: Row;
}

const isText = ({ role }: Message): boolean => role !== 'reasoning' && role !== 'activity' && role !== 'tool';

function mergeMetadata(target: { metadata?: JsonObject | null }, metadata: JsonObject | undefined): void {
  if (metadata) target.metadata = { ...target.metadata, ...metadata };
}

/** Applies one run's messages, calls and activities to the thread and to its rows. Warnings are thrown. */
export class Items {
  readonly #texts = new Map<string, Streaming>();
  readonly #thoughts = new Map<string, Streaming>();
  /** The calls whose arguments are streaming, oldest first. */
  readonly #openCalls = new Set<string>();
  readonly #started = new Set<string>();
  /** Calls that were announced again. New arguments replace theirs. */
  readonly #restarted = new Set<string>();

  constructor(
    private readonly conversation: Conversation,
    private readonly thread: Thread,
    private readonly drawing: Drawing,
    private readonly marks: Marks,
    private readonly patcher: Patcher,
  ) {}

  get oldestOpenCall(): string | undefined {
    const [id] = this.#openCalls;
    const entry = this.thread.call(id);
    return entry && callRow(entry);
  }

  /** The calls that this run made and gave no result. */
  get unanswered(): CallEntry[] {
    return this.thread.unanswered().filter(({ call }) => this.#started.has(call.id));
  }

  startMessage(event: EventOf<'TEXT_MESSAGE_START' | 'REASONING_MESSAGE_START'>): Streaming {
    const { messageId, subagentRunId } = event;
    const isReply = event.type === 'TEXT_MESSAGE_START';
    const [role, name] = isReply ? [event.role ?? 'assistant', event.name] : ['reasoning'];
    // Some agents give a reply the id of its reasoning. Joined, the reply would be folded away.
    const namesake = this.thread.message(messageId);
    const fits = !namesake || (isReply ? isText(namesake) : namesake.role === role);
    const id = fits ? messageId : `${messageId}-${role}`;
    const message =
      this.thread.message(id) ?? this.thread.add({ id, role, content: '', name, subagentRunId });
    mergeMetadata(message, event.metadata);
    const followsCalls = message.toolCalls && !this.conversation.tree.get(messageRow(id));
    if (followsCalls) this.marks.add({ late: messageRow(id) });
    const streaming = this.#show(message);
    (isReply ? this.#texts : this.#thoughts).set(messageId, streaming);
    return streaming;
  }

  /** Adds `delta` to the item that `event` names. With the order checks off, text opens its own message. */
  append(event: DeltaEvent, delta: string): void {
    if (event.type === 'TOOL_CALL_ARGS') return this.#appendArguments(event, delta);
    const { messageId, subagentRunId } = event;
    const isReply = event.type === 'TEXT_MESSAGE_CONTENT';
    const { message, row } =
      (isReply ? this.#texts : this.#thoughts).get(messageId) ??
      this.startMessage({
        type: isReply ? 'TEXT_MESSAGE_START' : 'REASONING_MESSAGE_START',
        messageId,
        subagentRunId,
      });
    mergeMetadata(message, event.metadata);
    this.conversation.apply({ type: 'text', id: row.id, delta });
    // One string serves both, which halves what a long reply leaves to the garbage collector.
    message.content = row.text;
  }

  endMessage({ type, messageId, metadata }: EventOf<'TEXT_MESSAGE_END' | 'REASONING_MESSAGE_END'>): void {
    const open = type === 'TEXT_MESSAGE_END' ? this.#texts : this.#thoughts;
    const streaming = open.get(messageId);
    if (!streaming) return;
    open.delete(messageId);
    mergeMetadata(streaming.message, metadata);
    this.#setState(streaming, 'done');
  }

  startCall(event: EventOf<'TOOL_CALL_START'>): void {
    const { toolCallId: id, toolCallName: name, parentMessageId, subagentRunId } = event;
    let entry = this.thread.call(id);
    if (entry && (!entry.result || entry.message.id === parentMessageId)) {
      entry.call.function.name = name;
      this.#restarted.add(id);
      const isSettled = entry.result || this.conversation.tree.get(callRow(entry))?.row.state === 'cancelled';
      this.drawing.update(callRow(entry), isSettled ? { text: name } : { text: name, state: 'running' });
    } else {
      const call = { id, type: 'function', function: { name, arguments: '' } };
      entry = this.thread.addCall(call, parentMessageId, subagentRunId);
      const isAdjacent = this.thread.data.messages.at(-1) === entry.message && !this.marks.last;
      if (!isAdjacent) this.marks.add({ late: callRow(entry) });
      this.drawing.call(entry, 'running', Date.now());
    }
    mergeMetadata(entry.call, event.metadata);
    this.#openCalls.add(id);
    this.#started.add(id);
  }

  endCall(event: EventOf<'TOOL_CALL_END'>): void {
    this.#openCalls.delete(event.toolCallId);
    this.#restarted.delete(event.toolCallId);
    const entry = this.#callOf(event);
    if (isHelperCall(entry.call)) this.conversation.apply({ type: 'remove', id: callRow(entry) });
    else this.drawing.update(callRow(entry), argumentFacts(entry.call));
  }

  result({ messageId: id, toolCallId, content, subagentRunId, metadata }: EventOf<'TOOL_CALL_RESULT'>): void {
    const message: Message = { id, role: 'tool', toolCallId, content, subagentRunId, metadata };
    this.thread.addResult(message);
    this.drawing.result(message, this.thread.call(toolCallId));
  }

  activity(event: EventOf<'ACTIVITY_SNAPSHOT' | 'ACTIVITY_DELTA'>): void {
    const { messageId: id, activityType, subagentRunId } = event;
    const known = this.thread.message(id);
    if (known ? known.role !== 'activity' : event.type === 'ACTIVITY_DELTA')
      throw new Error(t('{0} names an unknown activity.', event.type));
    if (known && event.type === 'ACTIVITY_SNAPSHOT' && event.replace === false) return;
    const content =
      event.type === 'ACTIVITY_SNAPSHOT' ? event.content : this.patcher.apply(known?.content, event.patch);
    const message = Object.assign(known ?? this.thread.add({ id, role: 'activity', subagentRunId }), {
      activityType,
      content,
    });
    mergeMetadata(message, event.metadata);
    this.drawing.message(message);
  }

  encrypted({
    type,
    subtype,
    entityId,
    encryptedValue,
    encryptedValueType,
  }: EventOf<'REASONING_ENCRYPTED_VALUE'>): void {
    const target = subtype === 'message' ? this.thread.message(entityId) : this.thread.call(entityId)?.call;
    if (!target) throw new Error(t('{0} names an unknown message or call.', type));
    Object.assign(target, { encryptedValue, encryptedValueType });
  }

  /** Draws the whole thread again, after a snapshot has replaced its messages. */
  redraw(): void {
    const { drawing, thread } = this;
    drawing.all(thread.data, ({ call }) => (this.#started.has(call.id) ? 'running' : 'unknown'));
    drawing.update(drawing.turn, { state: 'running' });
    for (const open of [this.#texts, this.#thoughts]) {
      for (const [id, streaming] of open) {
        const message = thread.message(streaming.message.id);
        if (message?.role === streaming.message.role) open.set(id, this.#show(message));
        else open.delete(id);
      }
    }
  }

  /** The stream has ended, so no more text or arguments come. */
  close(): void {
    for (const toolCallId of this.#openCalls)
      if (this.thread.call(toolCallId)) this.endCall({ type: 'TOOL_CALL_END', toolCallId });
    for (const streaming of [...this.#texts.values(), ...this.#thoughts.values()])
      this.#setState(streaming, undefined);
  }

  #appendArguments(event: EventOf<'TOOL_CALL_ARGS'>, delta: string): void {
    const entry = this.#callOf(event);
    const isFresh = this.#restarted.size > 0 && this.#restarted.delete(event.toolCallId);
    const before = isFresh ? '' : entry.call.function.arguments;
    entry.call.function.arguments = before + delta;
    if (before.length <= LIVE_ARGUMENTS_LENGTH)
      this.drawing.update(callRow(entry), argumentFacts(entry.call));
  }

  /** The call that an event continues, with the event's metadata merged in. */
  #callOf({ type, toolCallId, metadata }: EventOf<'TOOL_CALL_ARGS' | 'TOOL_CALL_END'>): CallEntry {
    const entry = this.thread.call(toolCallId);
    if (!entry) throw new Error(t('{0} names an unknown call.', type));
    mergeMetadata(entry.call, metadata);
    return entry;
  }

  #show(message: Message): Streaming {
    const { tree } = this.conversation;
    const id = messageRow(message.id);
    if (!tree.get(id)) this.drawing.message(message, 'running');
    const row = tree.get(id)?.row;
    if (!row) throw new Error(t('Text names a message that cannot hold any.'));
    const streaming = { message, row };
    this.#setState(streaming, 'running');
    return streaming;
  }

  /** Input and instructions have no state of their own. */
  #setState({ message: { role }, row }: Streaming, state: RowState | undefined): void {
    if (role === 'assistant' || role === 'reasoning') this.drawing.update(row.id, { state });
  }
}
