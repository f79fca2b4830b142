/** A real VS Code for a machine with no desktop: code-server, from conda-forge. */
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

export const VSIX = resolve('reyn-vscode.vsix');
const VERSION = '4.114.0';
const PREFIX = join(homedir(), '.cache', 'reyn-vscode', `code-server-${VERSION}`);
const LAUNCHER = join(PREFIX, 'bin', 'code-server');

/** Settings for a throwaway profile, in which nothing else asks for attention. */
export const UNCLUTTERED = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
};

export const isOnPath = (program: string): boolean =>
  spawnSync(program, ['--version'], { stdio: 'ignore' }).status === 0;

function install(): void {
  if (existsSync(LAUNCHER)) return;
  const installer = ['micromamba', 'mamba', 'conda'].find(isOnPath);
  if (!installer)
    throw new Error(
      'With no desktop, VS Code is set up from conda-forge. Install micromamba, mamba or conda, and run this again.',
    );
  console.log(`Setting up code-server ${VERSION} in ${PREFIX}`);
  execFileSync(
    installer,
    ['create', '-qy', '-p', PREFIX, '--override-channels', '-c', 'conda-forge', `code-server=${VERSION}`],
    { stdio: 'inherit' },
  );
}

export interface CodeServerOptions {
  /** The folder for its settings, state and extensions. */
  readonly profile: string;
  /** Without one, every local user gets a shell; that is for tests only. */
  readonly password?: string;
  readonly extensions: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly args?: readonly string[];
}

export interface CodeServer {
  readonly url: string;
  readonly pid: number;
  stop(): Promise<void>;
}

export async function startCodeServer({
  profile,
  password,
  extensions,
  env: extra,
  args = [],
}: CodeServerOptions): Promise<CodeServer> {
  install();
  mkdirSync(profile, { recursive: true });
  const config = join(profile, 'code-server.yaml');
  writeFileSync(config, password ? `auth: password\npassword: ${password}\n` : 'auth: none\n', {
    mode: 0o600,
  });
  // Its launcher runs the first `node` on the PATH, and needs its own.
  const env = {
    ...process.env,
    ...extra,
    EXTENSIONS_GALLERY: '{}',
    PATH: [join(PREFIX, 'bin'), process.env.PATH].join(delimiter),
  };
  const folders = [
    '--config',
    config,
    '--user-data-dir',
    profile,
    '--extensions-dir',
    join(profile, 'extensions'),
  ];
  for (const vsix of extensions)
    execFileSync(LAUNCHER, [...folders, '--install-extension', vsix, '--force'], { env, stdio: 'pipe' });

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const child = spawn(LAUNCHER, [...folders, ...quiet, '--bind-addr', '127.0.0.1:0', ...args], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const url = await new Promise<string>((found, failed) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (address) found(address);
    });
    exited.then(() => failed(new Error('code-server stopped before it was listening.')), failed);
  });
  const pid = child.pid as number;
  return {
    url,
    pid,
    async stop() {
      // The launcher leaves children behind, so its whole group is ended.
      process.kill(-pid, 'SIGTERM');
      await exited;
    },
  };
}
