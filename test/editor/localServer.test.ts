import { build } from 'esbuild';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { useEditor } from '../support/editorFixture';

const folder = mkdtempSync(join(tmpdir(), 'reyn bin '));
const executable = join(folder, 'reyn');
const editor = useEditor({
  machine: { 'reyn.executable': executable },
  files: {
    '.vscode/settings.json': {
      'reyn.executable': '/bin/false',
      'reyn.servers': [{ name: 'From the workspace', url: 'http://127.0.0.1:1' }],
    },
  },
});
afterAll(() => rmSync(folder, { recursive: true }));

const started = () => JSON.parse(readFileSync(join(editor.workspace, 'started.json'), 'utf8'));
const isRunning = ({ pid }) => existsSync(`/proc/${pid}/cwd`);

test('a workspace cannot supply servers', async () => {
  await editor.command('Reyn: Connect');
  await editor.quick.getByText('Connect to an agent').waitFor();
  expect(await editor.quick.locator('.monaco-list-row').count()).toBe(0);
  await editor.page.keyboard.press('Escape');
});

test('without Reyn, it says where to get it', async () => {
  await editor.command('Reyn: Start Local Server');
  await editor.page
    .locator('.notification-toast')
    .getByText(/was not found. Install Reyn from/)
    .waitFor();
});

test('it runs in the workspace, connects, hides the token, and stops on request and on exit', async () => {
  await build({
    entryPoints: ['test/support/editorFakeReyn.ts'],
    outfile: executable,
    bundle: true,
    platform: 'node',
    banner: { js: `#!${process.execPath}` },
  });
  chmodSync(executable, 0o755);
  await editor.command('Reyn: Start Local Server');
  await editor.connected();
  expect(started().args).toEqual(['web', '--host', '127.0.0.1', '--port', expect.stringMatching(/^\d+$/)]);
  await editor.page
    .locator('.output-view')
    .getByText(/token=•{8}$/)
    .waitFor();
  await editor.command('Reyn: Stop Local Server');
  await expect.poll(() => isRunning(started())).toBe(false);

  await editor.panel.getByRole('button', { name: 'Reconnect' }).click();
  await editor.connected();
  const second = started();
  expect(isRunning(second)).toBe(true);
  await editor.command('Developer: Reload Window');
  await expect.poll(() => isRunning(second)).toBe(false);
});
