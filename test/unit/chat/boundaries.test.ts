import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { readPageMessage } from '../../../src/chat/intents';
import { relativeTo } from '../../../src/chat/paths';
import { sidesOf } from '../../../src/conversation/edits';
import { exportJson, exportMarkdown } from '../../../src/conversation/export';
import { safeFileName, safeLabel, safeMessage } from '../../../src/editor/safeText';
import { present } from '../../support/presenter';

test.each([
  null,
  { intent: { type: 'stop' } },
  { chat: 'a', intent: { type: 'executeCommand', text: 'x' } },
  { chat: 'a', intent: { type: 'answer', answer: { choice: 'yes' }, takeControl: false } },
  {
    chat: 'a',
    intent: { type: 'answer', id: 'p', answer: { choice: 'yes', text: 'no' }, takeControl: false },
  },
  { chat: 'a', intent: { type: 'attachImage', name: 'x', mediaType: 'text/html', data: '' } },
])('the host drops the page message %j', (message) => {
  expect(readPageMessage(message)).toBeUndefined();
});

test.each([
  ['/srv/app', '/srv/app/src/a.py', 'src/a.py'],
  ['/srv/app/', './src/../a.py', 'a.py'],
  ['c:\\app', 'C:\\app\\src\\a.py', 'src/a.py'],
  ['/srv/app', '/srv/application/a.py', undefined],
  ['/srv/app', '/srv/app/../secret', undefined],
  ['/srv/app', 'src\\..\\..\\secret', undefined],
  ['/srv/app', '~/secret', undefined],
])('under %s, %s is %s', (root, path, expected) => {
  expect(relativeTo(root, path)).toBe(expected);
});

test('text for notifications, pickers and file names carries no link, icon or folder', () => {
  expect(safeMessage('[x](command:quit)\n\x1b[31m')).toBe('[x] (command:quit)');
  expect(safeLabel('$(check) done')).toBe('\\$(check) done');
  expect(['../../.bashrc', '..', 'a\\b:c?.html'].map(safeFileName)).toEqual([
    '.bashrc',
    'untitled',
    'b_c_.html',
  ]);
});

test('an edit is set in its file only where it fits in one way', () => {
  const edit = { type: 'replace', before: 'old', after: 'new $&', all: false };
  expect(sidesOf(edit, false, 'an old line')).toEqual({
    before: 'an old line',
    after: 'an new $& line',
    whole: true,
  });
  expect(sidesOf(edit, true, 'an new $& line')).toEqual({
    before: 'an old line',
    after: 'an new $& line',
    whole: true,
  });
  expect(sidesOf(edit, false, 'old old')).toEqual({ before: 'old', after: 'new $&', whole: false });
});

test('an export holds every text, and its Markdown loads and forges nothing', () => {
  const { add, conversation } = present();
  const hostile = '```\n## Turn\n![x](https://example.com/x) <img src=x>';
  add('t', 'turn', hostile, { origin: '<img src=x>' });
  add('r', 'reply', hostile, {}, 't');
  const html = new MarkdownIt({ html: true }).render(exportMarkdown(conversation));
  expect(html.match(/<(h\d|img|a)\b/g)).toEqual(['<h2', '<h3']);
  expect(html.match(/example\.com/g)).toHaveLength(2);
  expect(JSON.parse(exportJson(conversation))).toMatchObject({
    version: 1,
    rows: [{ text: hostile, children: [{ kind: 'reply', text: hostile }] }],
  });
});
