import { expect, test } from 'vitest';
import { recorded } from '../../src/demo/turn';
import { isFocused, paragraphs, pause, useEditor } from '../support/editorFixture';
import { longHistory } from '../support/editorServers';

const editor = useEditor();
const gapToBottom = () =>
  editor.log.evaluate((log) => Math.round(log.scrollHeight - log.scrollTop - log.clientHeight));
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
const elements = () => editor.panel.locator('*').count();
const current = () => editor.log.locator('.current');
const slowly = { chunk: 30, milliseconds: 20 };

async function wheel(pixels) {
  await editor.log.hover();
  await editor.page.mouse.wheel(0, pixels);
  await pause(400);
}

test('streaming follows the bottom only while the reader is there', async () => {
  const server = await editor.chatWith({ pace: slowly, script: { go: [{ text: paragraphs(400) }] } });
  await editor.say('go');
  await editor.log.getByText('Paragraph 70 of').waitFor();
  await expect.poll(gapToBottom).toBeLessThan(4);
  await wheel(-100_000);
  const line = editor.log.getByText('Paragraph 5 of');
  const before = await topOf(line);
  await expect.poll(() => server.session.idle).toBe(true);
  await pause(300);
  expect(await topOf(line)).toBe(before);

  await editor.panel.getByRole('button', { name: 'Go to the latest' }).click();
  await editor.say('markdown');
  await editor.log.getByText('Highlighted line by line').waitFor();
  await expect.poll(gapToBottom).toBeLessThan(4);
});

test('a reply out of sight is not drawn, and is whole on return', async () => {
  const server = await editor.chatWith({ history: longHistory(30) });
  const delta = (text) => server.session.lanes.event('agent_delta', { chain_id: 'c', round_index: 1, text });
  server.session.lanes.event('turn_started', { kind: 'hook', chain_id: 'c', seq: 1 });
  delta('Begun.');
  await editor.log.getByText('Begun.').waitFor();
  await wheel(-600);
  delta(' And more.');
  await pause(400);
  expect(await editor.log.getByText('And more.').count()).toBe(0);
  await wheel(100_000);
  await editor.log.getByText('Begun. And more.').waitFor();

  await editor.command('View: Show Explorer');
  delta(' While hidden.');
  await editor.command('Reyn: Show Chat');
  await editor.log.getByText('Begun. And more. While hidden.').waitFor();
  expect(await editor.log.getByText('hook', { exact: true }).count()).toBe(1);
  expect(server.seen.streams).toBe(1);
});

test('folding a group leaves it where it was', async () => {
  const calls = Array.from({ length: 70 }, (_, n) => ({
    tool: 'read_file',
    args: { path: `f${n}.py` },
    result: { status: 'ok' },
  }));
  await editor.chatWith({ script: { go: [{ text: paragraphs(150), calls }, { text: 'The end.' }] } });
  await editor.say('go');
  await editor.log.getByText('The end.').waitFor();
  await editor.idle();
  await pause(300);
  const group = editor.log.getByRole('button', { name: /70 tools/ });
  const before = await topOf(group);
  for (const expanded of ['true', 'false']) {
    await group.click();
    await expect.poll(() => group.getAttribute('aria-expanded')).toBe(expanded);
    await pause(200);
    expect(Math.abs((await topOf(group)) - before)).toBeLessThanOrEqual(1);
  }
});

test('a long history opens at the bottom in a small DOM, and pages in without moving', async () => {
  const server = await editor.chatWith({ history: longHistory(2_500) });
  await editor.log.getByText('Question 2499').waitFor();
  expect(await gapToBottom()).toBeLessThan(4);
  for (let page = 0; page < 3; page++) {
    // The row is measured in the same task as the scroll, before older rows can have come.
    const [id, top] = await editor.log.evaluate((log) => {
      log.scrollTop = 0;
      const row = log.querySelector('[data-row]');
      return [row.dataset.row, row.getBoundingClientRect().top];
    });
    await expect.poll(() => editor.log.locator('[data-row]').first().getAttribute('data-row')).not.toBe(id);
    if (page === 2) server.cut();
    await pause(page === 2 ? 1_500 : 200);
    expect(
      Math.abs(
        (await editor.log.locator(`[data-row="${id}"]`).evaluate((row) => row.getBoundingClientRect().top)) -
          top,
      ),
    ).toBeLessThanOrEqual(1);
  }
  expect(await elements()).toBeLessThan(3_000);
});

test('a 10 MB result stays on the host until asked for, and then comes shortened', async () => {
  const result = { status: 'ok', content: 'a line of output\n'.repeat(620_000) };
  await editor.chatWith({
    script: {
      go: [{ text: '', calls: [{ tool: 'exec', args: { argv: ['dump'] }, result }] }, { text: 'Dumped.' }],
    },
  });
  await editor.say('go');
  await editor.log.getByText('Dumped.').waitFor();
  await editor.log.getByRole('button', { name: /exec/ }).click();
  await editor.log.getByRole('button', { name: /Open it whole/ }).waitFor();
  expect((await editor.log.textContent()).length).toBeLessThan(30_000);
});

test('find reaches folded and undrawn text, newest first, and wraps', async () => {
  const tool = recorded('tool_call_started', 'grep_files', {
    tool: 'grep_files',
    args: { pattern: 'x' },
    _result_kind: 'tool_call_completed',
    _result: { result: 'a Needle in a result' },
  });
  await editor.chatWith({
    history: [
      recorded('user', 'first'),
      tool,
      tool,
      ...longHistory(400),
      recorded('agent', 'needle and **need**le'),
      recorded('agent', 'needle, needle'),
    ],
  });
  await editor.composer.press('ControlOrMeta+f');
  const field = editor.panel.getByRole('searchbox', { name: 'Find in conversation' });
  await field.pressSequentially('needle');
  await editor.panel.getByText('5/5').waitFor();
  const marked = () =>
    editor.log.evaluate(() =>
      [...(CSS.highlights.get('current-match') ?? [])].map((range) => range.toString()),
    );
  for (const tally of ['4/5', '3/5', '2/5']) {
    await field.press('Enter');
    await editor.panel.getByText(tally).waitFor();
  }
  await current().getByText('a Needle in a result').waitFor();
  await expect.poll(marked).toEqual(['Needle']);
  await field.press('Enter');
  await field.press('Enter');
  await editor.panel.getByText('5/5').waitFor();
  await field.press('Escape');
  await field.waitFor({ state: 'detached' });
  expect(await marked()).toEqual([]);

  await editor.command('Reyn: Find in Conversation');
  await expect.poll(() => isFocused(field)).toBe(true);
});

test('one cursor walks the rows; Space folds, Enter copies and a click does not', async () => {
  const server = await editor.chatWith({ history: longHistory(300) });
  const { keyboard } = editor.page;
  await editor.page.evaluate(() => navigator.clipboard.writeText('untouched'));
  await editor.log.getByText('Question 298').click();
  await pause(200);
  expect(await editor.clipboard()).toBe('untouched');
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await expect.poll(editor.clipboard).toBe('Answer **298** of the old conversation.');

  await keyboard.press('Home');
  await current().getByText('Question 0', { exact: true }).waitFor();
  await keyboard.press('Space');
  await current().getByRole('button', { expanded: false }).waitFor();
  for (let page = 0; page < 12; page++) await keyboard.press('PageDown', { delay: 80 });
  expect(Number(/\d+/.exec(await current().textContent())[0])).toBeGreaterThan(80);
  await keyboard.press('End');
  await current().getByText('299', { exact: true }).waitFor();
  await keyboard.press('r');
  await expect.poll(() => server.posted('slash_command').map(({ name }) => name)).toEqual(['rewind']);
  await keyboard.press('Escape');
  await expect.poll(() => isFocused(editor.composer)).toBe(true);
});

test('presentations draw every node, and figures and markers can be hidden', async () => {
  const server = await editor.chatWith();
  const nodes = [
    { component: 'text', text: '\x1b[31m<b>plain</b>' },
    { component: 'markdown', text: '**strong**' },
    { component: 'code', text: 'def f(): pass', language: 'python' },
    { component: 'diff', text: '-old\n+new' },
    { component: 'keyvalue', rows: [{ label: 'Count', value: 3 }] },
    { component: 'table', columns: [{ header: 'Name', cells: ['Ada'] }] },
    { component: 'list', items: ['one'] },
    { component: 'image', src: 'https://example.com/a.png', alt: 'A chart' },
    {
      component: 'artifact',
      name: '../page.html',
      media_type: 'text/html',
      body: { inline: '<h1>Inline</h1>' },
    },
    { component: 'hologram', text: 'From the future' },
  ];
  server.session.lanes.display('presentation', '', { nodes });
  for (const text of [
    '<b>plain</b>',
    'strong',
    'def',
    '+new',
    '3',
    'Ada',
    'one',
    'A chart',
    'From the future',
  ])
    await editor.log.getByText(text, { exact: true }).waitFor();
  await editor.screenshot('presentation');
  await editor.log.getByRole('button', { name: '../page.html' }).click();
  await editor.page.locator('.editor-instance').getByText('Inline').waitFor();

  await editor.say('Rename greet');
  await editor.log.getByRole('img', { name: 'Done' }).waitFor();
  await editor.log
    .getByText(/↑1\.2k/)
    .first()
    .waitFor();
  editor.setUser({ 'reyn.showFigures': false, 'reyn.showStateMarkers': false });
  await editor.reload();
  await editor.prompt().getByRole('button', { name: 'Yes' }).click();
  await editor.log.getByRole('cell', { name: 'slash commands' }).waitFor();
  await editor.idle();
  expect(await editor.log.locator('.marker, .facts').count()).toBe(0);
});
