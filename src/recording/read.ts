import { t } from '@vscode/l10n';
import { asList, asObject, isObject, parseJson, type JsonObject } from '../json';
import { eventReader } from '../net/eventStream';

export type Entry =
  | { readonly type: 'event'; readonly event: JsonObject; readonly connection?: unknown }
  /** A request that the client sent. */
  | { readonly type: 'request'; readonly body: JsonObject; readonly connection?: unknown }
  | { readonly type: 'unreadable'; readonly place: number; readonly connection?: undefined };

/** Reads a saved stream: SSE text, JSON Lines or a JSON array. Throws when it holds no event. */
export function readRecording(saved: string): Entry[] {
  const text = saved.trim().replace(/\r\n?/g, '\n');
  const whole = parseJson(text);
  const isSse = whole === undefined && /^[ \t]*data:/m.test(text);
  const values =
    whole !== undefined
      ? asList(asObject(whole).stream ?? asObject(whole).events ?? [whole]).flat(2)
      : (isSse ? sseData(text) : text.split('\n')).map(readLine);
  const entries = values.flatMap((value, index) => entryOf(value, index + 1));
  if (!entries.some(({ type }) => type === 'event')) {
    throw new Error(t('No events found. A recording is SSE text, JSON Lines or one JSON array of events.'));
  }
  return entries;
}

const BLANK = {};

const readLine = (line: string): unknown => (line.trim() ? parseJson(line.trim().replace(/,$/, '')) : BLANK);

function sseData(text: string): string[] {
  const data: string[] = [];
  // Copying from a terminal can add indentation and lose the blank lines between events.
  const onEvent = (payload: string): void =>
    void data.push(...(parseJson(payload) === undefined ? payload.split('\n') : [payload]));
  eventReader({ onEvent, onOversize: () => data.push('?') })(`${text.replace(/^[ \t]+/gm, '')}\n\n`);
  return data.filter((payload) => payload.trim() !== '[DONE]');
}

function entryOf(value: unknown, place: number): Entry[] {
  if (!isObject(value)) return [{ type: 'unreadable', place }];
  const connection = value.conn;
  if (value.post) return [{ type: 'request', body: asObject(asObject(value.post).body), connection }];
  const wrapped = typeof value.data === 'string' ? parseJson(value.data) : value.data;
  const event = [value, asObject(wrapped)].find(
    (each) => '_reyn' in each || /^[A-Z_]+$/.test(String(each.type)),
  );
  if (event) return [{ type: 'event', event, connection }];
  return 'data' in value && !isObject(wrapped) ? [{ type: 'unreadable', place }] : [];
}
