import type { ChatContext } from '../chat/connection';
import { Pieces } from '../conversation/mask';
import { asObject, asString, asText, parseJson, writeJson } from '../json';

/** Returns the function that logs one stream's events, so that no series of lines spells a secret. */
export function eventLog({ log, conversation: { mask } }: ChatContext): (data: string) => void {
  const pieces = new Pieces(mask);
  /** A chunk with no id continues the one before it. */
  let item = '';

  function line(data: string): string {
    const event = asObject(parseJson(data));
    if (mask.isEmpty || event.type === undefined) return data;
    const delta = asString(event.delta);
    if (delta !== undefined) {
      item = asText(event.toolCallId ?? event.messageId ?? item);
      event.delta = pieces.next(item, delta);
    }
    // These repeat the provider's own pieces, in shapes that we cannot follow.
    return writeJson({ ...event, rawEvent: undefined, event: undefined });
  }
  return (data) => log.trace(() => line(data));
}
