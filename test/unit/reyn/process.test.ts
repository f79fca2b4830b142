import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startReyn } from '../../../src/reyn/process';

const LISTEN = `require('node:http').createServer((_, reply) => reply.end('{}')).listen(process.argv.at(-1), '127.0.0.1');`;

/** Node stands in for the executable: it runs the file named by the first argument, "web". */
async function started(source) {
  const folder = mkdtempSync(join(tmpdir(), 'reyn process '));
  writeFileSync(join(folder, 'web'), source);
  const lines = [];
  const reyn = await startReyn(process.execPath, folder, (line) => lines.push(line));
  onTestFinished(async () => {
    await reyn.stop();
    rmSync(folder, { recursive: true });
  });
  return { reyn, lines };
}

it.each(['s3cret-_', '/a+b/c==', 'two words&#%20'])(
  'starts on loopback, and takes and hides %j',
  async (token) => {
    const { reyn, lines } = await started(`
    console.log(process.argv.slice(2).join(' '));
    console.log('\\x1b[1mreyn web: open http://127.0.0.1/?token=${token}\\x1b[0m');
    console.log('again ${token}');
    ${LISTEN}`);
    expect(await reyn.ready).toEqual({ header: 'Authorization', value: `Bearer ${token}` });
    expect(lines).toEqual([
      `--host 127.0.0.1 --port ${new URL(reyn.url).port}`,
      'reyn web: open http://127.0.0.1/?token=••••••••',
      'again ••••••••',
    ]);
  },
);

it('reports an early exit, with its output', async () => {
  const { reyn, lines } = await started(`console.error('bad config'); process.exit(2);`);
  await expect(reyn.ready).rejects.toThrow('stopped before it was ready');
  expect(lines).toEqual(['bad config']);
});

it('ends a server that ignores the request to stop', async () => {
  const { reyn } = await started(`process.on('SIGTERM', () => {}); ${LISTEN}`);
  expect(await reyn.ready).toBeUndefined();
  await reyn.stop();
  await expect(reyn.exited).resolves.toBeUndefined();
});

it('rejects when there is no such executable', async () => {
  await expect(startReyn(join(tmpdir(), 'no such reyn'), tmpdir(), () => {})).rejects.toThrow('ENOENT');
});
