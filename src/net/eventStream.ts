import { createParser } from 'eventsource-parser';

export const MAX_EVENT_LENGTH = 64 * 1024 * 1024;

export interface EventHandlers {
  onEvent(data: string): void;
  /** An event passed `MAX_EVENT_LENGTH` and was dropped; the stream goes on. */
  onOversize(): void;
}

/** Returns a function that takes SSE text in any pieces. */
export function eventReader(handlers: EventHandlers, limit = MAX_EVENT_LENGTH): (chunk: string) => void {
  /** At least as much as the parser holds. */
  let held = 0;
  let lastChunk = 0;
  let atStart = true;
  let skipping = false;
  let atLineStart = true;
  const parser = createParser({
    maxBufferSize: limit,
    onEvent({ data }) {
      held = lastChunk;
      if (data.length > limit) handlers.onOversize();
      else handlers.onEvent(data);
    },
    onError({ type }) {
      if (type !== 'max-buffer-size-exceeded') return;
      skipping = true;
      handlers.onOversize();
    },
  });

  function take(text: string): void {
    if (!skipping) {
      parser.feed(text);
    } else if (atLineStart && /^\r?\n$/.test(text)) {
      skipping = false;
      parser.reset();
    }
    if (text !== '' && text !== '\r') atLineStart = text.endsWith('\n');
  }

  return (text) => {
    // SSE lets a stream open with U+FEFF, which the parser would take for part of a field's name.
    const chunk = atStart ? text.replace(/^\uFEFF/, '') : text;
    atStart = false;
    held += lastChunk = chunk.length;
    if (!skipping && held <= limit) return take(chunk);
    // An overflow makes the parser drop the rest of its chunk, so near the limit it gets single lines.
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf('\n', start) + 1 || chunk.length;
      take(chunk.slice(start, end));
      start = end;
    }
  };
}
