import { randomUUID } from 'node:crypto';
import { asObject, asText, type JsonObject } from '../json';

/** Fields for which `null` is a value, not a way of leaving them out. */
const TAKES_NULL = new Set(['snapshot', 'event']);

/** Rewrites the shapes of AG-UI 0.x as those of 1.0. */
export class LegacyShapes {
  #span = '';
  #message = '';

  translate(event: JsonObject): JsonObject {
    dropNulls(event);
    switch (event.type) {
      case 'THINKING_START':
        return { ...event, type: 'REASONING_START', messageId: (this.#span = randomUUID()) };
      case 'THINKING_END':
        return { ...event, type: 'REASONING_END', messageId: this.#span };
      case 'THINKING_TEXT_MESSAGE_START':
        return { ...event, type: 'REASONING_MESSAGE_START', messageId: (this.#message = randomUUID()) };
      case 'THINKING_TEXT_MESSAGE_CONTENT':
        return { ...event, type: 'REASONING_MESSAGE_CONTENT', messageId: this.#message };
      case 'THINKING_TEXT_MESSAGE_END':
        return { ...event, type: 'REASONING_MESSAGE_END', messageId: this.#message };
      case 'TOOL_CALL_RESULT':
        return withMediaParts(event);
      case 'MESSAGES_SNAPSHOT':
        return Array.isArray(event.messages)
          ? {
              ...event,
              messages: event.messages.map((message) => withMediaParts(dropNulls(asObject(message)))),
            }
          : event;
      default:
        return event;
    }
  }
}

function dropNulls(holder: JsonObject): JsonObject {
  for (const field in holder) if (holder[field] === null && !TAKES_NULL.has(field)) holder[field] = undefined;
  return holder;
}

const withMediaParts = (holder: JsonObject): JsonObject =>
  Array.isArray(holder.content) ? { ...holder, content: holder.content.map(mediaPart) } : holder;

function mediaPart(part: unknown): unknown {
  const { type, mimeType, data, url, id } = asObject(part);
  if (type !== 'binary') return part;
  const kind = /^(image|audio|video)\//.exec(asText(mimeType))?.[1] ?? 'document';
  return {
    type: kind,
    source: { type: data ? 'data' : url ? 'url' : 'file', value: data ?? url ?? id, mimeType },
  };
}
