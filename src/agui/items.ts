import { t } from '@vscode/l10n';
import type { Conversation } from '../conversation/conversation';
import type { RowState } from '../conversation/rows';
import { asText, type JsonObject } from '../json';
import { argumentFacts, callRow, messageRow, type Drawing } from './drawing';
import type { EventOf, Message } from './events';
import { patched } from './patch';
import type { CallEntry, Thread } from './thread';

function mergeMetadata(target: { metadata?: JsonObject | null }, metadata: JsonObject | undefined): void {
  if (metadata) target.metadata = { ...target.metadata, ...metadata };
}

/** Applies one run's messages, calls and activities to the thread and to its rows. Warnings are thrown. */
export class Items {
  /** The messages that are streaming, with their rows. */
  readonly #streaming = new Map<string, string>();
  /** The calls whose arguments are streaming, oldest first. */
  readonly #openCalls = new Set<string>();
  readonly #started = new Set<string>();

  constructor(
    private readonly conversation: Conversation,
    private readonly thread: Thread,
    private readonly drawing: Drawing,
  ) {}

  get oldestOpenCall(): string | undefined {
    const [id] = this.#openCalls;
    const entry = this.thread.call(id);
    return entry && callRow(entry);
  }

  startMessage(event: EventOf<'TEXT_MESSAGE_START' | 'REASONING_MESSAGE_START'>): Message {
    const { messageId: id, subagentRunId } = event;
    const [role, name] =
      event.type === 'TEXT_MESSAGE_START' ? [event.role ?? 'assistant', event.name] : ['reasoning'];
    const message =
      this.thread.message(id) ?? this.thread.add({ id, role, content: '', name, subagentRunId });
    mergeMetadata(message, event.metadata);
    this.#streaming.set(id, messageRow(id));
    if (!this.conversation.tree.get(messageRow(id))) this.drawing.message(message, 'running');
    else if (message.role !== 'user') this.drawing.update(messageRow(id), { state: 'running' });
    return message;
  }

  /** With the order checks off, content opens its own message. */
  content(event: EventOf<'TEXT_MESSAGE_CONTENT' | 'REASONING_MESSAGE_CONTENT'>): void {
    const { messageId, subagentRunId, delta } = event;
    const type = event.type === 'TEXT_MESSAGE_CONTENT' ? 'TEXT_MESSAGE_START' : 'REASONING_MESSAGE_START';
    const row = this.#streaming.get(messageId);
    const message =
      (row && this.thread.message(messageId)) || this.startMessage({ type, messageId, subagentRunId });
    message.content = asText(message.content) + delta;
    mergeMetadata(message, event.metadata);
    this.conversation.apply({ type: 'text', id: row ?? messageRow(messageId), delta });
  }

  endMessage({ messageId, metadata }: EventOf<'TEXT_MESSAGE_END' | 'REASONING_MESSAGE_END'>): void {
    const message = this.thread.message(messageId);
    this.#streaming.delete(messageId);
    if (message) mergeMetadata(message, metadata);
    if (message?.role !== 'user') this.drawing.update(messageRow(messageId), { state: 'done' });
  }

  startCall({
    toolCallId: id,
    toolCallName: name,
    parentMessageId,
    subagentRunId,
    metadata,
  }: EventOf<'TOOL_CALL_START'>): void {
    const earlier = this.thread.call(id);
    const isRestart = earlier !== undefined && (!earlier.result || earlier.message.id === parentMessageId);
    const entry = isRestart
      ? earlier
      : this.thread.addCall(
          { id, type: 'function', function: { name, arguments: '' } },
          parentMessageId,
          subagentRunId,
        );
    entry.call.function = { name, arguments: '' };
    mergeMetadata(entry.call, metadata);
    this.#openCalls.add(id);
    this.#started.add(id);
    if (isRestart) this.drawing.update(callRow(entry), { state: entry.result ? 'done' : 'running' });
    else this.drawing.call(entry, 'running', Date.now());
  }

  continueCall(event: EventOf<'TOOL_CALL_ARGS' | 'TOOL_CALL_END'>): void {
    const entry = this.thread.call(event.toolCallId);
    if (!entry) throw new Error(t('{0} names an unknown call.', event.type));
    mergeMetadata(entry.call, event.metadata);
    if (event.type === 'TOOL_CALL_END') {
      this.#openCalls.delete(event.toolCallId);
    } else {
      const length = entry.call.function.arguments.length;
      entry.call.function.arguments += event.delta;
      // Past its heading, a call's row is brought up to date only at its end.
      if (length > 1_000) return;
    }
    this.drawing.update(callRow(entry), argumentFacts(entry.call));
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
    const content = event.type === 'ACTIVITY_SNAPSHOT' ? event.content : patched(known?.content, event.patch);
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

  stateOf({ call }: CallEntry): RowState {
    return this.#started.has(call.id) ? 'running' : 'unknown';
  }

  /** After a redraw, what is still streaming shows as such again. */
  redrawOpen(): void {
    for (const messageId of this.#streaming.keys()) {
      if (this.thread.message(messageId)) this.startMessage({ type: 'TEXT_MESSAGE_START', messageId });
    }
  }

  /** The stream has ended, so no more arguments come. */
  close(): void {
    for (const toolCallId of [...this.#openCalls])
      if (this.thread.call(toolCallId)) this.continueCall({ type: 'TOOL_CALL_END', toolCallId });
    this.#streaming.clear();
  }
}
