import type { Conversation } from '../conversation/conversation';
import type { JsonObject } from '../json';
import type { DeltaEvent } from './events';
import type { Items } from './items';
import type { TraceLine } from './trace';

/** A delta that passed every check: as it came, as its line, and as it was applied. */
interface Accepted {
  readonly value: JsonObject;
  readonly line: TraceLine;
  readonly event: DeltaEvent;
}

/**
 * Nearly every event of a stream differs from the one before it only in its text. Such an event
 * passes the same checks, so it skips them.
 */
export class Shortcut {
  #last: Accepted | undefined;

  constructor(
    private readonly conversation: Conversation,
    private readonly items: Items,
  ) {}

  allow(accepted: Accepted): void {
    const { value, line } = accepted;
    if (value.metadata === undefined && line.text === value.delta) this.#last = accepted;
  }

  /** Applies the event if it repeats the last one. Any other event closes the shortcut. */
  take(value: JsonObject): boolean {
    const last = this.#last;
    const { delta } = value;
    if (!last || typeof delta !== 'string' || !isAlike(value, last.value)) {
      this.#last = undefined;
      return false;
    }
    this.conversation.apply({ ...last.line, text: delta });
    this.items.append(last.event, delta);
    return true;
  }
}

/** Compares every field that the decoder reads on a delta or a chunk. */
const isAlike = (a: JsonObject, b: JsonObject): boolean =>
  a.type === b.type &&
  a.messageId === b.messageId &&
  a.toolCallId === b.toolCallId &&
  a.subagentRunId === b.subagentRunId &&
  a.role === b.role &&
  a.name === b.name &&
  a.toolCallName === b.toolCallName &&
  a.parentMessageId === b.parentMessageId &&
  a.metadata === undefined;
