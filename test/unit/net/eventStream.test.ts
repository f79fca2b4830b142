import { describe, expect, it } from 'vitest';
import { eventReader } from '../../../src/net/eventStream';

function read(text, size) {
  const seen = [];
  const feed = eventReader(
    { onEvent: (data) => seen.push(data), onOversize: () => seen.push('oversize') },
    40,
  );
  for (let at = 0; at < text.length; at += size) feed(text.slice(at, at + size));
  return seen;
}

describe.each([
  ['LF', '\n'],
  ['CRLF', '\r\n'],
])('with %s, in pieces of every size', (_, end) => {
  const long = 'x'.repeat(100);
  it.each([
    [
      'splits on line ends alone',
      ': hi\nevent: A\ndata: a\u2028\u0085\n\ndata: b\ndata: c\n\n',
      ['a\u2028\u0085', 'b\nc'],
    ],
    ['drops an event that the stream cut short', 'data: a\n\ndata: b\n', ['a']],
    ['skips only an oversized event', `data: a\n\ndata: ${long}\n\ndata: b\n\n`, ['a', 'oversize', 'b']],
    ['skips all the lines of one', `data: ${long}\ndata: ${long}\ndata: z\n\ndata: b\n\n`, ['oversize', 'b']],
    [
      'counts many short lines as one event',
      `${'data: 0123456789\n'.repeat(9)}\ndata: b\n\n`,
      ['oversize', 'b'],
    ],
  ])('%s', (_, stream, events) => {
    const text = stream.replaceAll('\n', end);
    for (let size = 1; size <= text.length; size++) expect(read(text, size), `size ${size}`).toEqual(events);
  });
});
