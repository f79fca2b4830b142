// @vitest-environment happy-dom
import spec from 'commonmark-spec';
import { expect, test } from 'vitest';
import { loadGrammar } from '../../../webview/markdown/languages';
import { drawn } from '../../support/markdown';

const tabs = (text) => text.replaceAll('→', '\t');
const WEB = /^(?:https?:\/\/|mailto:)/i;
const BLOCK = /\s*(<\/?(?:p|h\d|ul|ol|li|blockquote|hr|br|pre)\b[^>]*>)\s*/g;
const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** HTML with only what CommonMark prescribes, under our policy: only web links link, and an image is a link to itself. */
function written(node) {
  if (node.nodeType === 3) return escape(node.data);
  if (node.nodeType !== 1) return '<comment>';
  const { localName: name } = node;
  const attribute = (wanted) => node.getAttribute(wanted) ?? '';
  if (node.matches('.toolbar, .codicon')) return '';
  if (name === 'pre')
    return `<pre ${node.firstElementChild?.className}>${JSON.stringify(node.textContent)}</pre>`;
  if (name === 'img' || node.matches('.image'))
    return `<image>${escape(name === 'img' ? attribute('alt') || 'Image' : node.textContent)}</image>`;
  // The groups of a long list are one list.
  if (attribute('role') === 'list') return written(joined(node));
  const inside = [...node.childNodes].map(written).join('');
  if (name === 'div' || name === 'span' || (name === 'a' && !WEB.test(attribute('href')))) return inside;
  if (name === 'a') return `<a ${attribute('href')}>${inside}</a>`;
  return `<${name}${name === 'ol' ? ` ${attribute('start') || 1}` : ''}>${inside}</${name}>`;
}

function joined({ children: [first, ...others] }) {
  for (const group of others) first.append(...group.children);
  return first;
}

function expected(html) {
  const root = document.createElement('div');
  root.innerHTML = html;
  return root;
}

const normal = (element) => written(element).replace(BLOCK, '$1').trim();

test('the CommonMark examples pass, apart from raw HTML and bare addresses', () => {
  const failing = spec.tests.filter(
    ({ markdown, html }) => normal(drawn([tabs(markdown)])) !== normal(expected(tabs(html))),
  );
  const hasRawHtml = ({ markdown, html }) =>
    [...markdown.matchAll(/<(?:[!?]|\/?[a-z][a-z\d-]*)/gi)].some(([tag]) => html.includes(tag));
  const isBareAddress = ({ section, markdown, html }) =>
    section === 'Autolinks' && /https?:/.test(markdown) && !html.includes('<a');
  expect(
    failing.filter((example) => !hasRawHtml(example) && !isBareAddress(example)).map(({ number }) => number),
  ).toEqual([]);
  expect(spec.tests.length - failing.length).toBeGreaterThanOrEqual(575);
});

test.each([
  '<img src=x onerror=alert(1)>',
  '<script>alert(1)</script>',
  '<div role="group" aria-label="Prompt: run?"><button>Yes</button></div>',
  '[x](javascript:alert(1))',
])('%s stays text', (source) => {
  const reply = drawn([source]);
  expect(reply.textContent).toBe(source);
  expect(reply.querySelectorAll(':not(div.blocks, p)')).toHaveLength(0);
});

test.each([
  'command:workbench.action.quit',
  'vscode://x/y',
  'file:///etc/passwd',
  '//example.com',
  'data:image/png;base64,AA',
])('a link to %s is no link', (href) => {
  expect(drawn([`[x](${href}) ![y](${href})`]).querySelectorAll('a, button, img')).toHaveLength(0);
});

test('a remote image is a link', () => {
  const reply = drawn(['![chart](https://example.com/c.png)']);
  expect(reply.querySelector('img')).toBeNull();
  expect(reply.querySelector('a[href="https://example.com/c.png"]').textContent).toBe('chart');
});

test('tables, task lists and coloured code', async () => {
  await loadGrammar('python');
  const reply = drawn([
    '| a | b |\n|--|--:|\n| 1 | 2 |\n\n- [x] one\n- [ ] two\n\n```python\ndef f():\n  """a\n  b"""\n```',
  ]);
  expect(reply.querySelector('td.right').textContent).toBe('2');
  expect(
    [...reply.querySelectorAll('li')].map((item) => [item.textContent, item.querySelector('input').checked]),
  ).toEqual([
    ['one', true],
    ['two', false],
  ]);
  expect(reply.querySelector('.keyword').textContent).toBe('def');
  expect([...reply.querySelectorAll('.string')].map((span) => span.textContent.trim())).toEqual([
    '"""a',
    'b"""',
  ]);
});

test.each([
  ['It costs $5 and $10.', 0],
  ['Set $HOME/$USER and `$a$`.', 0],
  ['Both $x^2$ and \\(y\\).', 2],
  ['$$\na\n=\nb\n$$', 1],
])('%j holds %i formulas', (source, count) => {
  expect(drawn([source]).querySelectorAll('.formula')).toHaveLength(count);
});

test('endless nesting keeps its text and a bounded depth', () => {
  const reply = drawn([`${'*a **a '.repeat(1_000)}core${' a** a*'.repeat(1_000)}`]);
  let depth = 0;
  for (let node = reply; node; node = node.firstElementChild) depth++;
  expect(reply.textContent).toContain('core');
  expect(depth).toBeLessThan(110);
});

test.each(['> ', '- ', '1. > '])('endless nesting of "%s" loses no text, nor what follows', (marker) => {
  const source = `${marker.repeat(500)}core\n\nafter`;
  for (const pieces of [[source], [source.slice(0, -3), source.slice(-3)]])
    expect(drawn(pieces).textContent).toMatch(/core\s*after$/);
});

test('a flood of markup shows whole, as plain text', () => {
  const flood = '```\n```\n'.repeat(20_000);
  const reply = drawn([flood.slice(0, 80), flood.slice(80)]);
  expect(reply.querySelector('.plain').textContent).toBe(flood);
  expect(reply.querySelectorAll('*')).toHaveLength(2);
});

test('a long list is one list, and counts on across its groups', () => {
  const reply = drawn(['3. item\n'.repeat(40)]);
  expect(reply.querySelectorAll('[role=list]')).toHaveLength(1);
  expect(reply.querySelectorAll('[role=listitem]')).toHaveLength(40);
  expect([...reply.querySelectorAll('ol')].map((group) => group.getAttribute('start'))).toEqual([
    '3',
    '19',
    '35',
  ]);
});

test('a bare address is a link, and a file name is not', () => {
  const links = drawn(['See https://example.com/a_b_, not app.py.']).querySelectorAll('a');
  expect([...links].map((link) => link.getAttribute('href'))).toEqual(['https://example.com/a_b_']);
});
