import type { Frame } from '../conversation/frames';
import { asText, writeJson } from '../json';
import { isDelta, type AguiEvent } from './events';
import { subjectId } from './order';

export type TraceLine = Extract<Frame, { type: 'trace' }>;

const LABELS = new Map<string, string>([
  ['TOOL_CALL_START', 'call'],
  ['TOOL_CALL_ARGS', 'args'],
  ['TOOL_CALL_END', 'end'],
  ['TOOL_CALL_RESULT', 'result'],
  ['TEXT_MESSAGE_CONTENT', 'text'],
  ['TEXT_MESSAGE_CHUNK', 'text chunk'],
  ['REASONING_MESSAGE_CONTENT', 'reasoning'],
  ['REASONING_MESSAGE_CHUNK', 'reasoning chunk'],
  ['TOOL_CALL_CHUNK', 'call chunk'],
  ['STATE_SNAPSHOT', 'state'],
  ['STATE_DELTA', 'state'],
]);
const TAG_LENGTH = 14;
const TAIL_LENGTH = 10;

/** Turns one stream's events into lines of the arrival-order view, each tagged with its call or message. */
export class Tracer {
  readonly #tags = new Map<string, string>();
  readonly #taken = new Set<string>();

  /**
   * `expanded` is what the event stands for, if it is a chunk. A `RAW` event can repeat a secret in
   * pieces that we cannot follow, so `hidesRaw` leaves it empty.
   */
  frame(event: AguiEvent, expanded: readonly AguiEvent[], hidesRaw: boolean): TraceLine {
    const label = LABELS.get(event.type) ?? event.type.toLowerCase().replaceAll('_', ' ');
    const piece = expanded.find(isDelta);
    const text =
      piece && expanded.length === 1 ? piece.delta : event.type === 'RAW' && hidesRaw ? '' : payload(event);
    const stream = piece && `${piece.type} ${subjectId(piece)}`;
    return { type: 'trace', label, tag: this.#tag(subjectId(event)), text, stream };
  }

  /** A long id shows as its tail, unless another id has that tail. */
  #tag(id: string): string {
    if (id.length <= TAG_LENGTH) return id;
    let tag = this.#tags.get(id);
    if (tag === undefined) {
      const tail = `…${id.slice(-TAIL_LENGTH)}`;
      this.#tags.set(id, (tag = this.#taken.has(tail) ? id : tail));
      this.#taken.add(tail);
    }
    return tag;
  }
}

function payload(event: AguiEvent): string {
  if ('delta' in event)
    return 'toolCallName' in event
      ? `${event.toolCallName ?? ''} ${event.delta ?? ''}`.trim()
      : asText(event.delta);
  if (event.type === 'STATE_SNAPSHOT') return writeJson(event.snapshot);
  if (event.type === 'MESSAGES_SNAPSHOT') return String(event.messages.length);
  if (event.type === 'TOOL_CALL_START') return event.toolCallName;
  if (event.type === 'TOOL_CALL_RESULT') return asText(event.content);
  const rest = writeJson({
    ...event,
    type: undefined,
    messageId: undefined,
    toolCallId: undefined,
    metadata: undefined,
    rawEvent: undefined,
  });
  return rest === '{}' ? '' : rest;
}
