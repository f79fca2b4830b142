import { createParser } from 'eventsource-parser';

export const MAX_EVENT_LENGTH = 64 * 1024 * 1024;

export interface EventHandlers {
  onEvent(data: string): void;
  /** An event passed `MAX_EVENT_LENGTH` and was dropped; the stream goes on. */
  onOversize(): void;
}

/** Returns a function that takes SSE text in any pieces. */
export function eventReader(handlers: EventHandlers, limit = MAX_EVENT_LENGTH): (chunk: string) => void {
  let skipping = false;
  const parser = createParser({
    maxBufferSize: limit,
    onEvent: ({ data }) => handlers.onEvent(data),
    onError: ({ type }) => {
      if (type !== 'max-buffer-size-exceeded') return;
      skipping = true;
      handlers.onOversize();
    },
  });
  return (chunk) => {
    if (!skipping) return parser.feed(chunk);
    const lineEnd = chunk.indexOf('\n');
    if (lineEnd < 0) return;
    skipping = false;
    parser.reset();
    parser.feed(chunk.slice(lineEnd));
  };
}
