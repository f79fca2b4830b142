import { expect, test } from 'vitest';
import { paragraphs, useEditor } from '../support/editorFixture';
import { reynServer } from '../support/editorServers';

const editor = useEditor();

/** The page, among those in sight, that shows a server. */
async function panelsOf({ url }, count) {
  let panels = [];
  await expect
    .poll(async () => {
      const all = [0, 1, 2].map(editor.panelAt);
      const shown = await Promise.all(
        all.map((panel) =>
          panel
            .getByTitle(url.slice('http://'.length))
            .count()
            .catch(() => 0),
        ),
      );
      return (panels = all.filter((_, index) => shown[index])).length;
    })
    .toBe(count);
  return panels;
}

test('a view that reloads or moves in mid-stream keeps transcript, prompt and draft, on one connection', async () => {
  const asks = { kind: 'ask_user', prompt: 'Go on?' };
  const server = await editor.chatWith({
    pace: { chunk: 30, milliseconds: 30 },
    script: { go: [{ text: paragraphs(100), calls: [{ tool: 'ask_user', args: {}, result: {}, asks }] }] },
  });
  await editor.say('go');
  await editor.composer.fill('a draft');
  await editor.command('Developer: Reload Webviews');
  await editor.prompt().waitFor();
  await editor.command('View: Move View');
  await editor.pick('Chat');
  await editor.pick('New Secondary Side Bar Entry');
  await editor.page.locator('.part.auxiliarybar').waitFor();
  await editor.prompt().waitFor();
  expect(await editor.log.getByText(/^Paragraph \d+ of a long reply\.$/).count()).toBe(100);
  expect(await editor.composer.inputValue()).toBe('a draft');
  expect(server.seen.streams).toBe(1);
  await editor.command('View: Reset View Locations');
});

test('two views of one chat share its connection and its draft', async () => {
  const server = await editor.chatWith();
  await editor.command('Reyn: Open Chat in an Editor Tab');
  const [one, two] = await panelsOf(server, 2);
  await one.getByLabel('Message', { exact: true }).fill('markdown');
  await expect.poll(() => two.getByLabel('Message', { exact: true }).inputValue()).toBe('markdown');
  await two.getByLabel('Message', { exact: true }).press('Enter');
  for (const panel of [one, two]) await panel.getByRole('heading', { name: 'A scripted sample' }).waitFor();
  expect(server.seen.streams).toBe(1);
  await editor.command('View: Close All Editors');
});

test('a tab that floats into its own window keeps its transcript, on the same connection', async () => {
  const server = await editor.chatWith();
  await editor.say('markdown');
  await editor.command('Reyn: Open Chat in an Editor Tab');
  await panelsOf(server, 2);
  const [window] = await Promise.all([
    editor.page.context().waitForEvent('page'),
    editor.command('View: Move Editor into New Window'),
  ]);
  const heading = window
    .frameLocator('iframe.webview')
    .frameLocator('#active-frame')
    .getByRole('heading', { name: 'A scripted sample' });
  await heading.waitFor();
  expect([await heading.count(), server.seen.streams]).toEqual([1, 1]);
  await window.close();
  await editor.command('View: Close All Editors');
});

test('a tab has a server of its own, and comes back after a restart', async () => {
  const first = await editor.chatWith();
  const second = editor.keep(await reynServer());
  await editor.command('Reyn: Connect in a New Tab');
  await editor.enter('Connect to an agent', `reyn web: open ${second.url}/?token=${second.token}`);
  const [tab] = await panelsOf(second, 1);
  await tab.getByRole('img', { name: 'Connected', exact: true }).waitFor();
  await tab.getByLabel('Message', { exact: true }).fill('markdown');
  await tab.getByLabel('Message', { exact: true }).press('Enter');
  await tab.getByRole('log').getByText('Highlighted line by line').waitFor();
  await editor.page.waitForTimeout(1_500);

  await editor.reload();
  const [restored] = await panelsOf(second, 1);
  await restored.getByRole('heading', { name: 'A scripted sample' }).waitFor();
  await panelsOf(first, 1);
  expect(first.posted('user_message')).toEqual([]);
});
