import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { VSIX } from '../../scripts/vscode';
import { WRITE_PROMPT } from '../../src/demo/script';
import { packageExtension } from '../support/editorExtension';
import { paragraphs, pause, useEditor } from '../support/editorFixture';

const MINUTE = 60_000;
const [STREAMING, IDLE] = [Number(process.env.SOAK_MINUTES ?? 30), Number(process.env.IDLE_MINUTES ?? 10)];
/** Each cycle has two reconnects and one reload of the view. */
const CYCLES = Math.round((STREAMING * 100) / 30);

const probe = {
  name: 'probe',
  contributes: { commands: [{ command: 'probe.sample', title: 'Take a Sample' }] },
};
const editor = useEditor(async () => ({
  extensions: [VSIX, await packageExtension(resolve('.vscode-test/probe'), 'test/soak/probe.ts', probe)],
}));

/** The conversation is emptied first, so that what remains is what has leaked. */
async function sample(server, browser) {
  await expect.poll(() => server.session.idle, { timeout: MINUTE }).toBe(true);
  await editor.say('/clear');
  await editor.dialog('Clear');
  await editor.panel.getByText('Type a message below to start.').waitFor();
  await pause(2_000);
  const file = join(editor.root, 'sample.json');
  rmSync(file, { force: true });
  await editor.command('Take a Sample');
  await expect.poll(() => existsSync(file)).toBe(true);
  await browser.send('HeapProfiler.collectGarbage');
  await browser.send('HeapProfiler.collectGarbage');
  const metrics = Object.fromEntries(
    (await browser.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value]),
  );
  return {
    ...JSON.parse(readFileSync(file, 'utf8')),
    sockets: await server.sockets(),
    windowHeap: metrics.JSHeapUsedSize / 2 ** 20,
    listeners: metrics.JSEventListeners,
  };
}

test(
  'streaming with reconnects and view reloads leaves memory, sockets and listeners flat',
  { timeout: (STREAMING + 20) * MINUTE },
  async () => {
    const calls = [{ tool: 'read_file', args: { path: 'a.py' }, result: { status: 'ok' } }];
    const server = await editor.chatWith({
      pace: { chunk: 20, milliseconds: 20 },
      script: {
        go: [{ text: paragraphs(80), calls }, { text: `\`\`\`ts\n${paragraphs(40, 'let')}\n\`\`\`` }],
      },
    });
    const browser = await editor.page.context().newCDPSession(editor.page);
    await browser.send('Performance.enable');
    const busyFor = async (milliseconds) => {
      for (const end = Date.now() + milliseconds; Date.now() < end; await pause(100)) {
        if (server.session.idle) server.session.post('other', { type: 'user_message', text: 'go' });
      }
    };
    const samples = [];
    for (let cycle = 1; cycle <= CYCLES; cycle++) {
      for (let cut = 0; cut < 2; cut++) {
        const { streams } = server.seen;
        server.cut();
        await busyFor(9_000);
        expect(server.seen.streams).toBeGreaterThan(streams);
      }
      await editor.command('Developer: Reload Webviews');
      await pause(300);
      await editor.connected();
      if (cycle % Math.ceil(CYCLES / 5) === 0) samples.push({ cycle, ...(await sample(server, browser)) });
    }
    console.table(samples);

    // By the second sample the arrival-order journal, which is bounded, is full.
    const [early, last] = [samples[1], samples.at(-1)];
    expect(last.sockets).toBe(1);
    expect(last.hostHandles).toBeLessThanOrEqual(early.hostHandles + 3);
    expect(last.hostHeap).toBeLessThan(early.hostHeap * 1.1);
    expect(last.windowHeap).toBeLessThan(early.windowHeap * 1.1);
    expect(last.listeners).toBeLessThan(early.listeners * 1.1);
  },
);

test(
  'idle minutes leave the stream open and a prompt answerable',
  { timeout: (IDLE + 2) * MINUTE },
  async () => {
    const server = await editor.chatWith();
    const answered = server.session.ask(WRITE_PROMPT);
    await editor.prompt().waitFor();
    await editor.command('View: Show Explorer');
    await pause(IDLE * MINUTE);
    expect(server.seen.streams).toBe(1);
    expect(server.posted('heartbeat').length).toBeGreaterThanOrEqual(Math.floor((IDLE * 60) / 26));
    await editor.command('Reyn: Show Chat');
    await editor.prompt().getByRole('button', { name: 'Yes' }).click();
    expect(await answered).toBe('yes');
  },
);
