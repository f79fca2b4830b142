import { expect, test } from 'vitest';
import { useEditor } from '../support/editorFixture';

const editor = useEditor({ restricted: true, files: { 'a.txt': 'a' } });

test('in Restricted Mode the chat works, and no local server starts', async () => {
  await editor.page.locator('.statusbar').getByText('Restricted Mode').waitFor();
  await editor.page.locator('.activitybar .action-label[aria-label^="Reyn"]').first().click();
  await editor.panel.getByRole('button', { name: 'Start Local Server' }).click();
  await editor.page
    .locator('.notification-toast')
    .getByText(/Trust this workspace first/)
    .waitFor();
  await editor.screenshot('welcome');
  await editor.panel.getByRole('button', { name: 'Try the Demo' }).click();
  await editor.connected();
  await editor.say('markdown');
  await editor.log.getByRole('heading', { name: 'A scripted sample' }).waitFor();
});

test('the walkthrough opens, with its picture', async () => {
  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Reyn');
  const picture = editor.page.locator('.getting-started-media img');
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await editor.screenshot('walkthrough');
});
