import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecording } from '../../../src/recording/read';
import { openRecording, spinning } from '../../support/aguiChat';
import { run, sse, text } from '../../support/aguiEvents';
import { damagedRun } from '../../support/aguiStreams';

const events = run(text('m', 'é 😀\u2028data: {\n'));
const lines = events.map((event) => JSON.stringify(event));
const pretty = events.map((event) => JSON.stringify(event, null, 2));
const read = (saved) => readRecording(saved).map((entry) => entry.event ?? entry.place);

const FORMS = {
  SSE: sse(events),
  'SSE with other fields and an end marker': `: hello\n\n${lines.map((line, id) => `id: ${id}\nevent: e\ndata:${line}\n\n`).join('')}data: [DONE]`,
  'SSE after HTTP headers': `HTTP/1.1 200 OK\ncontent-type: text/event-stream\n\n${sse(events)}`,
  'SSE copied from a terminal': lines.map((line) => `  data: ${line}`).join('\n'),
  'SSE with data on several lines': pretty
    .map((json) => `data: ${json.replaceAll('\n', '\ndata: ')}\n\n`)
    .join(''),
  'JSON Lines': lines.join('\n'),
  'JSON Lines with blank lines and commas': lines.join(',\n\n'),
  'JSON Lines of wrapped events': [
    '{"open":1}',
    ...events.map((data) => JSON.stringify({ t: 1, data })),
  ].join('\n'),
  'JSON Lines of wrapped text': lines.map((data) => JSON.stringify({ data })).join('\n'),
  'indented objects': pretty.join('\n'),
  'an array': JSON.stringify(events),
  'an indented array': JSON.stringify(events, null, '\t'),
  'an array that is not closed': JSON.stringify(events, null, 2).slice(0, -1),
  'an array with a trailing comma': `[\n${lines.join(',\n')},\n]`,
  'an array in a Markdown fence, under a comment': `// saved\n\`\`\`json\n${JSON.stringify(events, null, 2)}\n\`\`\``,
  'an array of runs': JSON.stringify([events.slice(0, 2), events.slice(2)]),
  'a fixture': JSON.stringify({ name: 'x', stream: events }),
};

test.each(Object.entries(FORMS))('reads %s, with any line ending and a byte-order mark', (_, saved) => {
  for (const ending of ['\n', '\r\n', '\r'])
    for (const start of ['', '\uFEFF', '\n \n'])
      expect(read(start + saved.replaceAll('\n', ending))).toEqual(events);
});

test('a damaged line is named, and costs only itself', () => {
  const saved = ['', lines[0], '{"type":"TEXT_MESS', '{', lines[1], '7', '{"type":"lower"}', lines[2]].join(
    '\n',
  );
  expect(read(saved)).toEqual([events[0], 3, 4, events[1], 6, 7, events[2]]);
});

test('a stream that is cut inside an event keeps the events before it', () => {
  expect(read(sse(events).slice(0, -9))).toEqual([...events.slice(0, -1), 5]);
  expect(read(JSON.stringify(events, null, 2).slice(0, -9)).slice(0, -1)).toEqual(events.slice(0, -1));
});

test('a type that cannot become a string is unreadable', () => {
  expect(read(`${lines[0]}\n{"type":{"toString":1}}`)).toEqual([events[0], 2]);
});

test('a long stream that lost its blank lines is read whole', () => {
  expect(readRecording(`data: ${lines[0]}\n`.repeat(200_000))).toHaveLength(200_000);
});

test.each(['', '# Notes', '[]', '{"name":"package"}', 'null', '['.repeat(100_000)])(
  'text without events is refused with the formats that work (%#)',
  (saved) => expect(() => readRecording(saved)).toThrow('JSON Lines'),
);

test('any damaged recording opens settled, or is refused in words', () => {
  const writers = [
    sse,
    (all) => all.map((each) => JSON.stringify(each)).join('\n'),
    (all) => JSON.stringify(all, null, 1),
  ];
  const noise = fc.constantFrom(
    '',
    '\n',
    '"',
    '{\n',
    '}',
    'data:',
    '\r',
    '\0',
    '\n{"_reyn":{}}\n',
    '\n{"post":{"body":{"messages":[1]}}}\n',
  );
  const opens = fc.property(
    damagedRun,
    fc.constantFrom(...writers),
    fc.nat(),
    fc.nat(60),
    noise,
    (all, write, from, cut, put) => {
      const whole = write(all);
      const at = from % whole.length;
      let conversation;
      try {
        ({ conversation } = openRecording(whole.slice(0, at) + put + whole.slice(at + cut)));
      } catch (error) {
        return void expect(error.message).toContain('No events found');
      }
      expect([spinning(conversation), conversation.status.busy]).toEqual([[], false]);
    },
  );
  fc.assert(opens, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) });
});
