import { expect, test } from 'vitest';
import { WRITE_PROMPT } from '../../src/demo/script';
import { asking, isFocused, paragraphs, pause, useEditor } from '../support/editorFixture';

const editor = useEditor();
const answers = (server) => server.posted('TOOL_CALL_RESULT');
const button = (name) => editor.prompt().getByRole('button', { name, exact: true });

test('a prompt that comes while typing takes no focus, and typing answers nothing', async () => {
  const server = await editor.chatWith();
  await editor.composer.click();
  void server.session.ask(WRITE_PROMPT);
  await editor.prompt().waitFor();
  await pause(700);
  for (const key of ['Space', '1', 'y', 'Enter']) await editor.page.keyboard.press(key);
  await expect.poll(() => server.posted('user_message').map(({ text }) => text)).toEqual([' 1y']);
  expect(await isFocused(editor.composer)).toBe(true);
  expect(answers(server)).toEqual([]);
});

test('clicks and a held key do not carry over to the prompt that follows', async () => {
  const call = (n) => ({
    tool: 'exec',
    args: { n },
    result: {},
    asks: { ...WRITE_PROMPT, prompt: `Run step ${n}?` },
  });
  const server = await editor.chatWith({ script: { go: [{ text: 'Steps.', calls: [1, 2, 3].map(call) }] } });
  await editor.say('go');
  await button('Yes').click({ trial: true });
  const first = server.session.pending.id;
  const { x, y } = await button('Yes').boundingBox();
  await editor.page.mouse.click(x + 8, y + 8);
  await editor.prompt('Prompt: Run step 2?').waitFor();
  await editor.page.mouse.click(x + 8, y + 8);
  await pause(800);
  await editor.page.mouse.down({ clickCount: 2 });
  await editor.page.mouse.up({ clickCount: 2 });
  await pause(200);
  expect(answers(server).map(({ toolCallId }) => toolCallId)).toEqual([first]);

  await button('Yes').focus();
  await editor.page.keyboard.down('Enter');
  await editor.prompt('Prompt: Run step 3?').waitFor();
  await button('Yes').click({ trial: true });
  await button('Yes').focus();
  for (let repeat = 0; repeat < 5; repeat++) await editor.page.keyboard.down('Enter');
  await editor.page.keyboard.up('Enter');
  await pause(200);
  expect(answers(server)).toHaveLength(2);
});

test('Enter that confirms an input method neither sends, completes nor answers', async () => {
  const server = await editor.chatWith();
  void server.session.ask({ kind: 'ask_user', prompt: 'Name?' });
  const answer = editor.prompt().getByLabel('Answer');
  for (const [field, text] of [
    [editor.composer, 'こんにちは'],
    [editor.composer, '/co'],
    [answer, '名前'],
  ]) {
    await field.fill(text);
    await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await field.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    await pause(100);
    expect(await field.inputValue()).toBe(text);
  }
  expect(server.seen.posts).toEqual([]);
  await answer.press('Enter');
  await expect.poll(() => answers(server).map(({ text }) => text)).toEqual(['名前']);
});

test('a half-typed answer survives a reconnect and a hidden view; a suggestion goes as text', async () => {
  const server = await editor.chatWith();
  await editor.say('ask');
  await editor.prompt().getByLabel('Answer').fill('half');
  server.cut();
  await expect.poll(() => server.seen.streams).toBe(2);
  await editor.lookAway();
  expect(await editor.prompt().getByLabel('Answer').inputValue()).toBe('half');
  await button('pytest').click();
  await editor.log.getByText('Noted, as far as').waitFor();
  expect(answers(server)).toMatchObject([{ text: 'pytest' }]);
});

test('a secret is masked, and shows nowhere afterwards', async () => {
  const [round] = asking({ kind: 'mcp_install.secret', prompt: 'API key?' });
  await editor.chatWith({
    script: { go: [round, { text: 'Got hunter2-hunter2. Carried on.' }] },
    pace: { chunk: 10, milliseconds: 5 },
  });
  await editor.say('go');
  const field = editor.prompt().getByLabel('Answer');
  await expect.poll(() => field.getAttribute('type')).toBe('password');
  await field.fill('hunter2-hunter2');
  await field.press('Enter');
  await editor.log.getByText('Got ••••••••. Carried on.').waitFor();
  expect(await editor.log.textContent()).not.toContain('hunter');
  await editor.command('Reyn: Toggle Arrival Order');
  await editor.log.getByText('user_answered_intervention').waitFor();
  await editor.screenshot('secret');
  expect(await editor.log.textContent()).not.toContain('hunter');
});

test('when another client drives, the answer is kept until control is taken', async () => {
  const server = await editor.chatWith();
  server.session.connect('other', () => {});
  server.session.seize('other');
  const answered = server.session.ask(WRITE_PROMPT);
  await button('Just this path always').click();
  await button('Take control and answer').click();
  expect(await answered).toBe('just_path');
  await editor.prompt().waitFor({ state: 'detached' });
});

test('taking control sends what the box shows by then, also after the view was hidden', async () => {
  const server = await editor.chatWith();
  server.session.connect('other', () => {});
  server.session.seize('other');
  const answered = server.session.ask({ kind: 'ask_user', prompt: 'Which branch?' });
  await editor.prompt().getByLabel('Answer', { exact: true }).fill('mian');
  await button('Reply').click();
  await button('Take control and answer').waitFor();
  await editor.prompt().getByLabel('Answer', { exact: true }).fill('main');
  await editor.lookAway();
  await button('Take control and answer').click();
  expect(await answered).toBe('main');
});

test('a half-typed answer returns to the composer when its prompt ends', async () => {
  await editor.chatWith();
  await editor.say('ask');
  await editor.prompt().getByLabel('Answer', { exact: true }).fill('half an answer');
  await editor.command('Reyn: Stop');
  await expect.poll(() => editor.composer.inputValue()).toBe('half an answer');
});

test('the buttons of a long prompt are in sight', async () => {
  const server = await editor.chatWith();
  const answered = server.session.ask({ ...WRITE_PROMPT, prompt: `Over budget.\n${paragraphs(40)}` });
  await button('No').waitFor();
  await pause(800);
  const { x, y, height } = await button('No').boundingBox();
  expect(y + height).toBeLessThan((await editor.composer.boundingBox()).y);
  await editor.page.mouse.click(x + 8, y + 8);
  expect(await answered).toBe('no');
});

test('hidden, a prompt gives one badge and one notice, which carries no link, and anyone can clear it', async () => {
  const server = await editor.chatWith();
  await editor.command('Notifications: Clear All Notifications');
  await editor.command('View: Show Explorer');
  void server.session.ask({
    ...WRITE_PROMPT,
    prompt: 'Allow [this](command:workbench.action.files.newUntitledFile)?',
  });
  const notices = editor.page.locator('.notification-toast');
  const badge = editor.page
    .locator('.activitybar .action-item')
    .filter({ has: editor.page.locator('[aria-label^="Reyn"]') })
    .locator('.badge');
  await notices.getByText(/is waiting for your answer/).waitFor();
  await expect.poll(() => badge.textContent()).toBe('1');
  expect(await notices.count()).toBe(1);
  expect(await notices.locator('a[href^="command:"]').count()).toBe(0);
  expect(await editor.page.locator('.explorer-folders-view').isVisible()).toBe(true);

  server.session.connect('other', () => {});
  server.session.seize('other');
  server.session.post('other', {
    type: 'TOOL_CALL_RESULT',
    toolCallId: server.session.pending.id,
    choiceId: 'no',
  });
  await badge.waitFor({ state: 'hidden' });
  await editor.command('Notifications: Clear All Notifications');
});

test('the palette answers a prompt, whose hidden characters are spelled out', async () => {
  const server = await editor.chatWith();
  const answered = server.session.ask({
    ...WRITE_PROMPT,
    prompt: 'Run safe\u202Egnp.sh?',
    detail: 'echo ok\r\x1b[2Krm\u200b x',
  });
  await editor
    .prompt('Prompt: Run safe⟨U+202E⟩gnp.sh?')
    .getByText('echo ok⟨U+000D⟩⟨U+001B⟩[2Krm⟨U+200B⟩ x')
    .waitFor();
  await editor.command('Reyn: Answer Prompt…');
  await editor.pick(/^No$/);
  expect(await answered).toBe('no');
});
