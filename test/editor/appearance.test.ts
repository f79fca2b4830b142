import axe from 'axe-core';
import { expect, test } from 'vitest';
import { pause, useEditor } from '../support/editorFixture';
import { longHistory } from '../support/editorServers';

const editor = useEditor({ files: { 'src/app.py': 'def greet(name):\n    return f"Hello, {name}!"\n' } });
const THEMES = { dark: 'Dark Modern', light: 'Light Modern', 'high-contrast': 'Dark High Contrast' };

const rows = (line) => Array.from({ length: 20 }, (_, n) => line(n)).join('\n');
const LONG = `${rows((n) => `${n + 1}. An item`)}\n\n| Id | Note |\n|--:|---|\n${rows((n) => `| ${n} | Note ${n} here |`)}`;

async function violations(panel) {
  const body = panel.locator('body');
  await body.evaluate((_body, source) => globalThis.axe || (0, eval)(source), axe.source);
  const { violations } = await body.evaluate(() => globalThis.axe.run(document, { preload: false }));
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)} ${failureSummary}`),
  );
}

async function useTheme(theme) {
  await editor.command('Preferences: Color Theme');
  await editor.quick.locator('input').first().fill(theme);
  await editor.pick(theme);
}

const overflows = (panel) =>
  panel
    .locator('main, [role=log], .prompts, .status .line')
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className),
    );

test('a screen reader hears a prompt and each whole reply once, and nothing of history', async () => {
  await editor.chatWith({ history: longHistory(5), pace: { chunk: 10, milliseconds: 10 } });
  const region = editor.panel.locator('.unseen[aria-live]');
  expect(await region.textContent()).toBe('');
  await region.evaluate((element) => {
    globalThis.heard = [];
    new MutationObserver(() => globalThis.heard.push(element.textContent)).observe(element, {
      childList: true,
      characterData: true,
      subtree: true,
    });
  });
  await editor.say('ask');
  await editor.prompt().getByRole('button', { name: 'pytest' }).click();
  await editor.idle();
  await expect
    .poll(() => region.evaluate(() => globalThis.heard.join('\n').split('\n').filter(Boolean).sort()))
    .toEqual([
      'I need one detail.',
      'Noted, as far as a script can note anything.',
      'Prompt: Which test runner do you prefer?',
    ]);
});

test('reduced motion stills the spinners', async () => {
  await editor.chatWith();
  await editor.say('slow');
  const animations = () => editor.log.evaluate(() => document.getAnimations().length);
  await expect.poll(animations).toBeGreaterThan(0);
  await editor.page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(animations).toBe(0);
  await editor.page.emulateMedia({ reducedMotion: null });
});

test.each(Object.entries(THEMES))(
  '%s: axe finds nothing, and nothing overflows at any width',
  async (name, theme) => {
    await useTheme(theme);
    await editor.chatWith({ script: { long: [{ text: LONG }] } });
    await editor.say('long');
    await editor.log.getByRole('cell', { name: 'Note 19 ' }).waitFor();
    await editor.screenshot(`${name}-long`, editor.page.locator('.part.sidebar'));
    await editor.say('markdown');
    await editor.log.getByRole('img', { name: 'Diagram' }).waitFor();
    await editor.say('Rename greet');
    await editor.prompt().getByRole('button', { name: 'Yes' }).click();
    await editor.log.getByText('Changed files (1)').waitFor();
    await editor.log.getByRole('button', { name: /edit_file/ }).click();
    await editor.say('Once more');
    await editor.prompt().waitFor();
    await editor.say('Then update the docs, and run all of the tests again');
    await editor.composer.pressSequentially('@app');
    await editor.panel.getByRole('option').click();
    await editor.panel.getByRole('list', { name: 'Attachments' }).waitFor();

    for (const width of [260, 420]) {
      await editor.setWidth(width);
      await pause(900);
      await editor.screenshot(`${name}-${width}`, editor.page.locator('.part.sidebar'));
      expect(await overflows(editor.panel)).toEqual([]);
    }
    expect(await violations(editor.panel)).toEqual([]);

    await editor.command('Reyn: Open Chat in an Editor Tab');
    await editor.command('View: Close Primary Side Bar');
    await editor.page.setViewportSize({ width: 1280, height: 1700 });
    await editor.prompt().getByRole('button', { name: 'Yes' }).click({ trial: true });
    await editor.log
      .getByRole('button', { name: /edit_file/ })
      .first()
      .click();
    await editor.command('Reyn: Find in Conversation');
    await editor.panel.getByRole('searchbox').fill('twice');
    await pause(900);
    await editor.screenshot(`${name}-full`);
    await editor.composer.fill('/c');
    await editor.panel.getByRole('listbox').waitFor();
    expect(await violations(editor.panel)).toEqual([]);
    await editor.page.setViewportSize({ width: 1280, height: 860 });
    await editor.command('View: Close All Editors');
  },
);

test.each(Object.entries(THEMES))('%s: the same for a form and an approval', async (name, theme) => {
  const asks = (id, properties, more) => ({
    id,
    reason: 'input',
    responseSchema: { type: 'object', required: Object.keys(properties).slice(0, 1), properties },
    ...more,
  });
  const interrupts = [
    asks('a', { approved: { type: 'boolean' }, editedArgs: { type: 'object' } }, { toolCallId: 'c' }),
    asks('b', {
      password: { type: 'string', description: 'Of the database' },
      region: { enum: ['eu', 'us'] },
      parts: { type: 'array', items: { enum: ['schema', 'data'] } },
    }),
  ];
  await useTheme(theme);
  await editor.chatWithAgent(() => [
    { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'delete_file', delta: '{"path":"a.txt"}' },
    { type: 'RUN_FINISHED', outcome: { type: 'interrupt', interrupts } },
  ]);
  await editor.setWidth(300);
  await editor.say('Copy the database');
  await editor.panel.getByText('Edit arguments').click();
  await editor.panel.getByRole('button', { name: 'Submit' }).click();
  await editor.panel.getByText('password is required.').waitFor();
  await pause(900);
  await editor.screenshot(`${name}-form`, editor.page.locator('.part.sidebar'));
  expect(await overflows(editor.panel)).toEqual([]);
  expect(await violations(editor.panel)).toEqual([]);
});
