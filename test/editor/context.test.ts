import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pause, useEditor } from '../support/editorFixture';

const APP = 'def greet(name):\n    return f"Hello, {name}!"\n';
const NOTES = 'one\n```js\ntwo\n```\nthree\n';
const editor = useEditor({
  files: { 'src/app.py': APP, 'docs/notes.md': NOTES, 'bad.json': '{ "a": }\n', 'empty.txt': '' },
});
const chip = (name) =>
  editor.panel.getByRole('list', { name: 'Attachments' }).getByRole('button', { name, exact: true });
const statusBar = () => editor.page.locator('.statusbar');
const terminal = () => editor.page.locator('.terminal-wrapper.active .xterm-rows');

async function sent(server, text) {
  await editor.say(text);
  await expect.poll(() => server.posted('user_message')).toHaveLength(1);
  return server.posted('user_message')[0].text;
}
const quiet = { script: new Proxy({}, { get: () => [{ text: 'Seen.' }] }) };

test('a selection with backticks arrives intact, with its path and lines, by the default key', async () => {
  const server = await editor.chatWith(quiet);
  await editor.openFile('docs/notes.md');
  for (const key of [
    'ControlOrMeta+Home',
    'ArrowDown',
    'Shift+ArrowDown',
    'Shift+ArrowDown',
    'Shift+ArrowDown',
    'ControlOrMeta+k',
    'h',
  ])
    await editor.page.keyboard.press(key);
  await chip('docs/notes.md:2-4').waitFor();
  await editor.screenshot('chip');
  expect(await sent(server, 'Explain')).toBe(
    'Explain\n\ndocs/notes.md:2-4\n````markdown\n```js\ntwo\n```\n````',
  );
  await chip('docs/notes.md:2-4').waitFor({ state: 'detached' });
});

test('"@" and the explorer attach files, and a removed chip is not sent', async () => {
  const server = await editor.chatWith(quiet);
  await editor.composer.pressSequentially('See @apy');
  await editor.panel.getByRole('option', { name: /app\.py/ }).waitFor();
  await pause(200);
  await editor.composer.press('Enter');
  await chip('src/app.py:1-2').waitFor();
  expect(await editor.composer.inputValue()).toBe('See @src/app.py ');

  await editor.command('View: Show Explorer');
  await editor.page.locator('.explorer-item').getByText('bad.json').click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Add File to Chat' }).click({ delay: 200 });
  await chip('Remove bad.json:1-1').click();
  await chip('bad.json:1-1').waitFor({ state: 'detached' });
  expect(await sent(server, 'See')).toBe(`See\n\nsrc/app.py:1-2\n\`\`\`python\n${APP}\`\`\``);
});

test('a problem is attached by its quick fix', async () => {
  const server = await editor.chatWith(quiet);
  await editor.openFile('bad.json');
  await editor.page.locator('.squiggly-error').waitFor();
  await editor.page.keyboard.press('F8');
  await editor.page.keyboard.press('ControlOrMeta+.');
  await editor.page.locator('.action-widget').getByText('Add to Reyn chat').waitFor();
  await editor.page.keyboard.press('Enter');
  await chip('Problems (1)').waitFor();
  expect(await sent(server, 'Fix')).toMatch(/bad\.json:1:8 error: Value expected/);
});

test('a code block goes to the clipboard, the cursor, a new file, and the terminal unrun', async () => {
  await editor.chatWith({
    script: { go: [{ text: '```sh\necho $((6*7))ran\n```\n\n```sh\necho $((6*7))ran\necho two\n```' }] },
  });
  await editor.say('go');
  const action = (name, index = 0) => editor.log.getByRole('button', { name }).nth(index).click();
  await editor.log.getByText('two').waitFor();
  await action('Copy');
  await expect.poll(editor.clipboard).toBe('echo $((6*7))ran');
  await editor.openFile('empty.txt');
  await action('Insert at cursor');
  await expect.poll(() => readFileSync(join(editor.workspace, 'empty.txt'), 'utf8')).toBe('echo $((6*7))ran');
  await action('Open in a new file');
  await statusBar().getByText('Shell Script').waitFor();

  await action('Put in the terminal');
  await expect.poll(() => terminal().textContent()).toContain('$((6*7))ran');
  await action('Put in the terminal', 1);
  await editor.panel.getByText(/they are on the clipboard/).waitFor();
  await pause(500);
  expect(await terminal().textContent()).not.toContain('42ran');
});

test('a terminal selection is attached, and the clipboard is left as it was', async () => {
  const server = await editor.chatWith(quiet);
  await editor.command('Terminal: Create New Terminal');
  await pause(1_500);
  await editor.page.keyboard.type('echo $((6*7))out\n');
  await expect.poll(() => terminal().textContent()).toContain('42out');
  await editor.page.evaluate(() => navigator.clipboard.writeText('kept'));
  await editor.command('Terminal: Select All');
  await editor.command('Reyn: Add Terminal Selection to Chat');
  await chip('Terminal selection').waitFor();
  expect(await sent(server, 'Why')).toContain('42out');
  expect(await editor.clipboard()).toBe('kept');
  await editor.command('View: Toggle Panel Visibility');
});

test('paths open at their line if they are in the workspace, and are not guessed at otherwise', async () => {
  const calls = [{ tool: 'read_file', args: { path: '/elsewhere/src/app.py' }, result: { status: 'ok' } }];
  await editor.chatWith({
    script: { go: [{ text: 'See `src/app.py:2`, docs/notes.md:5 and `src/gone.py`.', calls }] },
  });
  await editor.say('go');
  await editor.log.getByRole('button', { name: 'src/app.py:2' }).click();
  await statusBar().getByText('Ln 2, Col 1').waitFor();
  await editor.log.getByRole('button', { name: 'docs/notes.md:5' }).click();
  await statusBar().getByText('Ln 5, Col 1').waitFor();
  expect(await editor.log.getByRole('button', { name: 'src/gone.py' }).count()).toBe(0);
  await editor.log.getByRole('button', { name: '/elsewhere/src/app.py' }).click();
  await editor.panel.getByText(/is not in this workspace/).waitFor();
});

test('an edit shows inline and in the diff editor, also from its prompt, and the turn lists the file', async () => {
  await editor.chatWith();
  await editor.say('Rename greet');
  await editor.prompt().getByRole('button', { name: 'View diff' }).click();
  await editor.page.locator('.monaco-diff-editor .modified').getByText('welcome').waitFor();
  await editor.page.locator('.monaco-diff-editor .modified').getByText('return').waitFor();
  await editor.screenshot('diff');
  await editor.prompt().getByRole('button', { name: 'Yes' }).click();
  await editor.log.getByText('Changed files (1)').waitFor();
  await editor.log.getByRole('button', { name: /edit_file/ }).click();
  expect(await editor.log.locator('.diff').textContent()).toBe('-def greet(name):\n+def welcome(name):\n');
});
