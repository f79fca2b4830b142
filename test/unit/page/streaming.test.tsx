// @vitest-environment happy-dom
import spec from 'commonmark-spec';
import fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { loadGrammar } from '../../../webview/markdown/languages';
import * as parser from '../../../webview/markdown/parse';
import { drawn, shape } from '../../support/markdown';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 500) };

const LINES = [
  ...[
    '',
    '',
    '',
    '',
    'text',
    'more *text',
    'ends* here',
    '# head',
    '===',
    '---',
    '> quote',
    '>',
    '> - q',
    '    code',
    '\ttab',
  ],
  ...[
    '- a',
    '- b',
    '- [x] c',
    '- [ ] d',
    '-',
    '  - nested',
    '  lazy',
    '* other',
    '1. one',
    '2. two',
    '7) seven',
    '   in one',
    '- a | b',
    '- # h',
  ],
  ...['```', '```ts', '```python', '  ```', '- ```', '~~~', 'const s = `a', 'b`; /* c', '*/ x = 1', '"""doc'],
  ...['| a | b |', '|---|:-:|', '--|--', '| 1 | 2 |', 'x | y'],
  ...[
    '[r]',
    'see [it][r]',
    '[r]: https://example.com',
    '[r]:',
    '  https://example.org',
    '"title',
    'goes on"',
    '[q',
    ']: /x',
    '- [r]: https://example.net',
  ],
  ...['$$', '\\[', '\\]', '<div>', '  '],
];

const pieces = (text, sizes) => {
  const cut = [];
  for (let at = 0, index = 0; at < text.length; index++)
    cut.push(text.slice(at, (at += sizes[index % sizes.length])));
  return cut;
};
const sizes = fc.array(fc.integer({ min: 1, max: 24 }), { minLength: 1, maxLength: 6 });
const endsAsWhole = (text, lengths) => {
  expect(shape(drawn(pieces(text, lengths)))).toEqual(shape(drawn([text])));
};

beforeAll(() => Promise.all(['ts', 'python'].map(loadGrammar)));

test('any mix of lines, split anywhere, ends as the same DOM as the whole', () => {
  const text = fc
    .array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' })
    .map((lines) => lines.join('\n'));
  fc.assert(fc.property(text, sizes, endsAsWhole), RUNS);
});

test('so do runs of CommonMark examples', () => {
  const example = fc.constantFrom(...spec.tests.map(({ markdown }) => markdown.replaceAll('→', '\t')));
  const text = fc
    .tuple(fc.array(example, { maxLength: 5 }), fc.constantFrom('', '\n'))
    .map(([parts, gap]) => parts.join(gap));
  fc.assert(fc.property(text, sizes, endsAsWhole), RUNS);
});

const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');
const LONG = {
  prose: numbered(300, (n) => `Paragraph ${n} with **bold**.\n\n`),
  list: numbered(300, (n) => `- item ${n}\n`),
  'list of links': numbered(300, (n) => `- [item ${n}](https://example.com)\n`),
  'task list': numbered(300, (n) => `- [ ] item ${n}\n`),
  'loose list': numbered(300, (n) => `${n + 3}. item\n\n`),
  table: `| a | b |\n|---|--:|\n${numbered(300, (n) => `| ${n} | x |\n`)}`,
};

test.each(Object.entries(LONG))('a long %s is parsed a little at a time', (_name, text) => {
  const parse = vi.spyOn(parser, 'parse');
  const streamed = shape(drawn(pieces(text, [40])));
  const longest = Math.max(...parse.mock.calls.map(([source]) => source.length));
  parse.mockRestore();
  expect(longest).toBeGreaterThan(0);
  expect(longest).toBeLessThan(200);
  expect(streamed).toEqual(shape(drawn([text])));
});

test('a definition at the end links text that was frozen, and a late gap loosens frozen items', () => {
  const reply = drawn(pieces(`See [it].\n\n${LONG.list}\n- last\n\n[it]: https://example.com\n`, [17]));
  expect(reply.querySelector('a').getAttribute('href')).toBe('https://example.com');
  expect(reply.querySelectorAll('li > p')).toHaveLength(301);
});
