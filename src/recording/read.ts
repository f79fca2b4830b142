import { t } from '@vscode/l10n';
import { asObject, isObject, parseJson, type JsonObject } from '../json';
import { eventReader } from '../net/eventStream';

export type Entry =
  | { readonly type: 'event'; readonly event: JsonObject; readonly connection?: unknown }
  /** A request that the client sent. */
  | { readonly type: 'request'; readonly body: JsonObject; readonly connection?: unknown }
  /** `place` counts the entries from 1; in JSON Lines it is the line. */
  | { readonly type: 'unreadable'; readonly place: number; readonly connection?: undefined };

/** An entry that holds nothing, and only keeps its place. */
const BLANK = {};
/** A blank line, an array's bracket, an end marker, a comment or a Markdown fence. */
const HOLDS_NOTHING = /^(\[|\]|\[DONE\])?$|^(#|\/\/|```)/;

/** Reads a saved stream: SSE text, JSON Lines or a JSON array. Throws when it holds no event. */
export function readRecording(saved: string): Entry[] {
  const values = valuesOf(saved.trimEnd().replace(/\r\n?/g, '\n'));
  const entries = values.flatMap((value, index) => entriesOf(value, index + 1));
  if (!entries.some(({ type }) => type === 'event')) {
    throw new Error(t('No events found. A recording is SSE text, JSON Lines or one JSON array of events.'));
  }
  return entries;
}

function valuesOf(text: string): unknown[] {
  const whole = parseJson(text.trimStart());
  if (whole !== undefined) return itemsOf(whole);
  const lines = text.split('\n');
  return lines.some((line) => /^\s*data:/.test(line)) ? sseValues(lines) : lineValues(lines);
}

/** The items of a list, of a list of runs, or of a fixture that holds its stream. */
function itemsOf(value: unknown): unknown[] {
  const held = isObject(value) && !isEvent(value) ? (value.stream ?? value.events) : undefined;
  return [Array.isArray(held) ? held : value].flat(2);
}

function sseValues(lines: readonly string[]): unknown[] {
  const payloads: string[] = [];
  const feed = eventReader({ onEvent: (data) => payloads.push(data), onOversize: () => payloads.push('?') });
  // Copying from a terminal can add indentation and lose the blank lines between events.
  feed(`${lines.map((line) => line.trimStart()).join('\n')}\n\n`);
  return payloads.flatMap((payload) => parseJson(payload) ?? lineValues(payload.split('\n')));
}

/**
 * One value for each line. An object may also be indented over several lines, as `jq` prints it
 * and as it stands in an array that was cut short.
 */
function lineValues(lines: readonly string[]): unknown[] {
  const values: unknown[] = [];
  for (let at = 0; at < lines.length;) {
    const end = objectEnd(lines, at);
    const text = lines.slice(at, end).join('\n').trim().replace(/,$/, '');
    values.push(HOLDS_NOTHING.test(text) ? BLANK : parseJson(text));
    while (++at < end) values.push(BLANK);
  }
  return values;
}

/** The index after the last line of the value that starts on line `start`. */
function objectEnd(lines: readonly string[], start: number): number {
  const indentOf = (at: number): number => lines[at]?.search(/\S|$/) ?? 0;
  if (lines[start]?.trim() !== '{') return start + 1;
  let end = start + 1;
  while (indentOf(end) > indentOf(start) || /^\s*("|$)/.test(lines[end] ?? '}')) end++;
  return lines[end]?.trim().startsWith('}') ? end + 1 : end;
}

const isEvent = (value: JsonObject): boolean =>
  '_reyn' in value || (typeof value.type === 'string' && /^[A-Z_]+$/.test(value.type));

function entriesOf(value: unknown, place: number): Entry[] {
  if (Array.isArray(value)) return value.flatMap((item) => entriesOf(item, place));
  if (!isObject(value)) return [{ type: 'unreadable', place }];
  const connection = value.conn;
  if (isEvent(value)) return [{ type: 'event', event: value, connection }];
  if (value.post) return [{ type: 'request', body: asObject(asObject(value.post).body), connection }];
  const wrapped = typeof value.data === 'string' ? parseJson(value.data) : value.data;
  if (isObject(wrapped) && isEvent(wrapped)) return [{ type: 'event', event: wrapped, connection }];
  // A recorder's own notes, such as that a stream opened, have neither field.
  const isNote = !('type' in value) && (!('data' in value) || isObject(wrapped) || value.data === '[DONE]');
  return isNote ? [] : [{ type: 'unreadable', place }];
}
