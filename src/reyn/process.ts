import { t } from '@vscode/l10n';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { Mask } from '../conversation/mask';
import { plain } from '../conversation/text';
import { bearer, printedToken, type Credential } from '../net/credential';
import { httpClient } from '../net/http';

const POLL_INTERVAL = 200;
const KILL_AFTER = 3_000;

export interface ReynProcess {
  readonly url: string;
  /** Resolves once it listens, with the token that it printed, if any. */
  readonly ready: Promise<Credential | undefined>;
  readonly exited: Promise<void>;
  stop(): Promise<void>;
}

/** Runs `reyn web` on a free loopback port, with no shell. Rejects when it cannot be started. */
export async function startReyn(
  executable: string,
  cwd: string,
  onLine: (line: string) => void,
): Promise<ReynProcess> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(executable, ['web', '--host', '127.0.0.1', '--port', String(port)], {
    cwd,
    env: { ...process.env, PYTHONUNBUFFERED: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  await once(child, 'spawn');

  let credential: Credential | undefined;
  const mask = new Mask();
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (raw) => {
      const line = plain(raw);
      const token = printedToken(line);
      if (token !== undefined) {
        credential = bearer(token);
        mask.add({ tokens: [token] });
      }
      onLine(mask.text(line));
    });
  }
  const kill = (): void => void child.kill('SIGKILL');
  process.once('exit', kill);
  let running = true;
  const exited = once(child, 'exit').then(() => {
    running = false;
    process.off('exit', kill);
  });

  async function waitUntilListening(): Promise<Credential | undefined> {
    const http = httpClient({ url });
    while (running) {
      const reply = await http
        .fetch({ path: '/health', signal: AbortSignal.timeout(2_000) })
        .catch(() => undefined);
      // The pause also lets the line with the token come through the pipe.
      await delay(POLL_INTERVAL);
      if (reply) return credential;
    }
    throw new Error(t('reyn web stopped before it was ready. Its output says why.'));
  }

  return {
    url,
    ready: waitUntilListening(),
    exited,
    async stop() {
      child.kill();
      // The server waits for open streams before it exits.
      const timer = setTimeout(kill, KILL_AFTER);
      await exited;
      clearTimeout(timer);
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
