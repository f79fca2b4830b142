import { expect, test } from 'vitest';
import { pause, useEditor } from '../support/editorFixture';

// The workbench takes its keymap from the browser's name for the platform.
const editor = useEditor({
  userAgent:
    'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36',
});

async function press(...keys) {
  for (const key of keys) {
    await editor.page.keyboard.press(key);
    await pause(300);
  }
}

test('on macOS, Cmd+K clears the terminal', async () => {
  await editor.chatWith();
  await editor.say('ask');
  await editor.prompt().waitFor();
  await editor.command('Terminal: Create New Terminal');
  const rows = editor.page.locator('.xterm-rows');
  await expect.poll(() => rows.textContent()).toContain('project');
  await editor.page.keyboard.type('echo $((6 * 7))x\n');
  await rows.getByText('42x').waitFor();
  await press('Meta+k');
  await expect.poll(() => rows.textContent()).not.toContain('42x');
});

test('the second key of a shortcut is not typed', async () => {
  await editor.chatWith();
  await editor.say('ask');
  const answer = editor.prompt().getByLabel('Answer', { exact: true });
  await answer.fill('abc');
  await press('Meta+k', 'g');
  await editor.quick.getByText('Read it in the panel').waitFor();
  await press('Escape');
  await editor.composer.fill('def');
  await press('Meta+k', 'j', 'j');
  expect([await answer.inputValue(), await editor.composer.inputValue()]).toEqual(['abc', 'defj']);
});
