import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isFocused, useEditor } from '../support/editorFixture';
import { listen, reynServer } from '../support/editorServers';

const editor = useEditor({ files: { 'notes.txt': 'one\n' }, env: { REYN_AGUI_HEARTBEAT_INTERVAL_S: '1' } });
const statusBar = () => editor.page.locator('.statusbar-item').filter({ hasText: 'Reyn:' });

test('the demo runs a turn with reasoning, tools, a prompt and a command', async () => {
  await editor.command('Reyn: Try the Demo');
  await editor.status.getByText('Scripted demo').waitFor();
  await editor.connected();
  await expect.poll(() => isFocused(editor.composer)).toBe(true);
  await editor.say('Rename greet');
  await editor
    .prompt(/^Prompt: Write access/)
    .getByRole('button', { name: 'Yes' })
    .click();
  await editor.log.getByRole('cell', { name: 'slash commands' }).waitFor();
  await editor.idle();

  expect(await editor.prompt().count()).toBe(0);
  expect(await editor.log.getByText('Rename greet', { exact: true }).count()).toBe(1);
  expect(await editor.log.getByRole('button', { name: /2 tools/ }).getAttribute('aria-expanded')).toBe(
    'false',
  );
  expect(await editor.log.getByRole('img', { name: 'Running' }).count()).toBe(0);
  await editor.log.locator('.keyword', { hasText: 'def' }).waitFor();
  await editor.log.getByRole('button', { name: 'Thought' }).click();
  await editor.log.getByText('No model is behind this demo.').waitFor();

  await editor.command('Reyn: Run Slash Command…');
  await editor.enter('Run a slash command', '/model scripted-light');
  await editor.status.getByRole('button', { name: 'scripted-light' }).waitFor();
});

test('a pasted start-up line connects, and its token reaches no file but the secret store', async () => {
  await editor.command('Developer: Set Log Level...');
  await editor.pick('Trace');
  const server = await editor.chatWith({ token: 'pasted-token-9f8e7d6c' });
  await editor.say('markdown');
  await editor.log.getByText('A scripted sample').waitFor();
  await expect.poll(() => readFileSync(editor.machineSettings, 'utf8')).toContain(server.url);

  const files = readdirSync(editor.profile, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const read = (entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8');
  await expect
    .poll(() =>
      files
        .filter(({ name }) => name === 'Reyn.log')
        .map(read)
        .join(''),
    )
    .toContain('agent_delta');
  expect(editor.filesHolding(server.token)).toEqual([]);
  expect(await editor.panel.locator('html').evaluate((html) => html.outerHTML)).not.toContain(server.token);
});

test('a 401 asks for the token, and says when one was refused', async () => {
  const server = editor.keep(await reynServer());
  await editor.connect(` ${server.url.replace('http://', '')}/ `);
  await editor.enter('Token for', 'wrong-token');
  await editor.quick.getByText('The server refused the last token.').waitFor();
  await editor.enter('Token for', ` Bearer ${server.token} `);
  await editor.connected();
  expect(server.session.attached).toHaveLength(1);
});

test("an unknown agent offers the server's list", async () => {
  const server = editor.keep(await reynServer());
  await editor.connect(`${server.url}/agui/chat/nobody/events?token=${server.token}`);
  await editor.quick.getByText('has no agent named "nobody"').waitFor();
  await editor.pick('default');
  await editor.status.getByRole('button', { name: 'default' }).waitFor();
  await editor.connected();
  expect(server.session.attached).toHaveLength(1);
});

test('a dead server and one that is not Reyn each say so', async () => {
  const dead = await listen(() => {});
  dead.close();
  await editor.connect(`reyn web: open ${dead.url}/?token=abc`);
  await editor.panel.getByText(/Cannot reach .*Check that the server is running/).waitFor();

  const other = editor.keep(
    await listen((_request, response) =>
      response.writeHead(200, { 'Content-Type': 'text/html' }).end('<p>Hello'),
    ),
  );
  await editor.connect(other.url);
  await editor.pick('the base address of reyn web');
  await editor.panel.getByText(/is not a Reyn server/).waitFor();
  expect(await statusBar().textContent()).toContain('Not connected');
});

test('heartbeats go on while the panel is hidden, and a cut stream comes back', async () => {
  const server = await editor.chatWith();
  await editor.command('View: Show Explorer');
  const before = server.posted('heartbeat').length;
  await expect.poll(() => server.posted('heartbeat').length).toBeGreaterThan(before + 1);
  const [first] = server.session.attached;
  server.cut();
  await expect.poll(() => server.session.attached.filter((id) => id !== first)).toHaveLength(1);
  await expect.poll(() => statusBar().textContent()).toContain('Connected');
});

test('a window reload reconnects, with the history, the pending prompt and the draft', async () => {
  const server = await editor.chatWith();
  await editor.say('Rename greet');
  await editor.prompt().waitFor();
  await editor.composer.fill('half a thought');
  await editor.command('Reyn: Show Log');
  await editor.page.waitForTimeout(1_500);
  await editor.reload();
  await editor.prompt().getByRole('button', { name: 'No' }).click();
  expect(await editor.composer.inputValue()).toBe('half a thought');
  expect(await editor.log.getByText('Rename greet', { exact: true }).count()).toBe(1);
  await expect.poll(() => server.posted('TOOL_CALL_RESULT').map(({ choiceId }) => choiceId)).toEqual(['no']);
});

test('/quit only disconnects, and text typed or attached then is kept', async () => {
  const server = await editor.chatWith();
  await editor.say('/quit');
  await editor.panel.getByText('You have disconnected.').waitFor();
  await editor.say('still here');
  await editor.panel.getByText('Not connected, so nothing was sent.').waitFor();
  expect(await editor.composer.inputValue()).toBe('still here');
  await editor.openFile('notes.txt');
  await editor.command('Reyn: Add File to Chat');
  await editor.panel.getByRole('button', { name: 'Reconnect' }).click();
  await editor.connected();
  await editor.panel.getByRole('button', { name: /^notes\.txt/ }).waitFor();
  expect(await editor.composer.inputValue()).toBe('still here');
  expect(server.seen.posts.filter(({ type }) => type !== 'heartbeat')).toEqual([]);
});
