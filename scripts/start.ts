/** Opens a real VS Code on the demo, in a profile of its own. */
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SOURCE } from '../src/demo/script';
import { isOnPath, startCodeServer, UNCLUTTERED, VSIX } from './vscode';

const home = resolve('.vscode-test', 'demo');
const [profile, workspace] = [join(home, 'profile'), join(home, 'workspace')];
const env = { REYN_VSCODE_DEMO: '1' };

async function onDesktop(): Promise<void> {
  const cli = isOnPath('code')
    ? 'code'
    : resolveCliPathFromVSCodeExecutablePath(await downloadAndUnzipVSCode());
  // On Windows the CLI is a batch file, which only a shell can run.
  const run = (args: string): unknown =>
    execSync(
      `"${cli}" --user-data-dir "${profile}" --extensions-dir "${join(profile, 'extensions')}" ${args}`,
      { stdio: 'inherit', env: { ...process.env, ...env } },
    );
  run(`--install-extension "${VSIX}" --force`);
  run(`--new-window "${workspace}"`);
}

async function inBrowser(): Promise<void> {
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer({ profile, password, env, extensions: [VSIX], args: [workspace] });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void server.stop());
  console.log(`\nOpen ${server.url} in a browser. The password is ${password}\nCtrl+C stops it.`);
}

/** Writes a file unless an earlier start has, so that what the user changed stays. */
function seed(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path)) writeFileSync(path, content);
}

seed(join(workspace, 'src', 'app.py'), SOURCE);
seed(join(profile, 'User', 'settings.json'), JSON.stringify(UNCLUTTERED, null, 2));
const hasDesktop =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
(hasDesktop ? onDesktop() : inBrowser()).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
