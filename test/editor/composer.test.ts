import { expect, test } from 'vitest';
import { useEditor } from '../support/editorFixture';

const editor = useEditor();
const messages = (server) => server.posted('user_message').map(({ text }) => text);
const commands = (server) => server.posted('slash_command').map(({ name, args }) => `${name} ${args}`.trim());

test('a message typed during a turn queues, comes back when cancelled, and Stop ends the turn', async () => {
  await editor.chatWith();
  await editor.panel.getByText('Type a message below to start.').waitFor();
  await editor.say('slow');
  await editor.log.getByText('sleep 30').waitFor();
  await editor.say('and then this');
  const item = editor.panel.getByRole('list', { name: 'Queued messages' }).getByRole('listitem');
  await item.getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(() => editor.composer.inputValue()).toBe('and then this');
  expect(await item.count()).toBe(0);

  await editor.panel.getByRole('button', { name: 'Stop' }).press('Enter');
  await editor.log.getByText('Cancelled').waitFor();
  await editor.panel.getByRole('button', { name: 'Stop' }).waitFor({ state: 'detached' });
  expect(await editor.log.getByRole('img', { name: 'Running' }).count()).toBe(0);
});

test('commands and their arguments complete, and a typo gets a suggestion', async () => {
  const server = await editor.chatWith();
  await editor.composer.pressSequentially('/mod');
  await editor.composer.press('Tab');
  await editor.panel.getByText('/model [class]').waitFor();
  await editor.screenshot('completion');
  await editor.panel.getByRole('option', { name: 'scripted-light' }).click();
  await editor.composer.press('Enter');
  await editor.status.getByRole('button', { name: 'scripted-light' }).waitFor();

  await editor.say('/csot');
  await editor.panel.getByRole('button', { name: 'Run /cost' }).click();
  await editor.log.getByText(/scripted figures/).waitFor();
  expect(await editor.composer.inputValue()).toBe('');
  await editor.say('/help');
  await editor.log.getByText(/\/rewind \[seq\].*Space folds/s).waitFor();
  await editor.say('/usr/bin/env is missing');
  await expect.poll(() => messages(server)).toEqual(['/usr/bin/env is missing']);
  expect(commands(server)).toEqual(['model scripted-light', 'cost']);
});

test('only a typed "!" enters shell mode', async () => {
  const server = await editor.chatWith();
  await editor.composer.pressSequentially('!!ls');
  await editor.panel.getByText('Shell: runs on the server').waitFor();
  await editor.composer.press('Enter');
  await expect.poll(() => commands(server)).toEqual(['exec ls']);
  await editor.panel.getByText('This server has no command /exec.').waitFor();

  await editor.composer.fill('');
  await editor.composer.pressSequentially('!x');
  await editor.page.evaluate(() => navigator.clipboard.writeText('!important note'));
  await editor.composer.selectText();
  await editor.composer.press('ControlOrMeta+v');
  await expect.poll(() => editor.composer.inputValue()).toBe('!important note');
  await editor.composer.press('Enter');
  await expect.poll(() => messages(server)).toEqual(['!important note']);
});

test('Up recalls earlier input, but never over new text', async () => {
  await editor.chatWith({ script: { one: [{ text: '1' }], two: [{ text: 'Second.' }] } });
  await editor.say('one');
  await editor.say('two');
  await editor.log.getByText('Second.').waitFor();
  for (const [key, text] of [
    ['ArrowUp', 'two'],
    ['ArrowUp', 'one'],
    ['ArrowDown', 'two'],
    ['ArrowDown', ''],
  ]) {
    await editor.composer.press(key);
    expect(await editor.composer.inputValue()).toBe(text);
  }
  await editor.composer.fill('new');
  await editor.composer.press('ArrowUp');
  expect(await editor.composer.inputValue()).toBe('new');
});

test('each agent has its own draft, and gets only its own messages', async () => {
  const server = await editor.chatWith({ agents: ['default', 'second'] });
  const attach = async (agent) => {
    await editor.command('Reyn: Run Slash Command…');
    await editor.enter('Run a slash command', `/attach ${agent}`);
    await editor.status.getByRole('button', { name: agent }).waitFor();
    await editor.connected();
  };
  await editor.composer.fill('for the first');
  await attach('second');
  expect(await editor.composer.inputValue()).toBe('');
  await editor.say('markdown');
  await editor.log.getByText('A scripted sample').waitFor();
  await attach('default');
  expect(await editor.composer.inputValue()).toBe('for the first');
  expect(server.posted('user_message')).toMatchObject([{ agent: 'second', text: 'markdown' }]);
});

test('/copy, /clear and export', async () => {
  const server = await editor.chatWith({
    script: { hi: [{ text: 'Hello ![x](https://example.com/x.png)' }] },
  });
  await editor.say('hi');
  await editor.log.getByText('Hello').waitFor();
  await editor.say('/copy');
  await expect.poll(editor.clipboard).toBe('Hello ![x](https://example.com/x.png)');
  await editor.command('Reyn: Export Conversation…');
  await editor.pick('Markdown');
  await editor.page.locator('.editor-instance').getByText('```markdown').waitFor();

  await editor.say('/clear');
  await editor.page.getByText('Clear the history?').waitFor();
  expect(commands(server)).toEqual([]);
  await editor.dialog('Clear');
  await editor.log.getByText('Hello').waitFor({ state: 'detached' });
});
