import { t } from '@vscode/l10n';
import { hostname } from 'node:os';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { errorText } from '../conversation/text';
import { parseJson } from '../json';
import { isExposed, isLocal } from '../net/address';
import { parseCredential, type Credential } from '../net/credential';
import { confirm } from './dialogs';
import { safeMessage } from './safeText';
import type { Server } from './servers';

const Stored = v.object({ version: v.literal(1), header: v.string(), value: v.string() });

/** Each server's token. One is stored for an unencrypted address only with the user's consent. */
export class Credentials {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async get(server: Server): Promise<Credential | undefined> {
    if (server.started) return server.credential;
    const stored = v.safeParse(Stored, parseJson((await this.secrets.get(keyOf(server))) ?? ''));
    if (stored.success) return stored.output;
    return isLocal(server.url) ? fromEnvironment(server) : undefined;
  }

  /** Returns false when the user declines to send it unencrypted. */
  async store(server: Server, credential: Credential): Promise<boolean> {
    const detail = t(
      'Anyone on the network between you and {0} could read it. Prefer https, or an SSH tunnel.',
      server.url,
    );
    if (
      isExposed(server.url) &&
      !(await confirm(t('Send the token over plain HTTP?'), detail, t('Send Unencrypted')))
    )
      return false;
    if (!server.started)
      await this.secrets.store(keyOf(server), JSON.stringify({ version: 1, ...credential }));
    return true;
  }

  forget(server: Server): Thenable<void> {
    return this.secrets.delete(keyOf(server));
  }

  /** Asks for a token and stores it. `refused` is the one that the server has just turned down. */
  async ask(server: Server, refused: Credential | undefined): Promise<Credential | undefined> {
    const shared = refused ? undefined : fromEnvironment(server);
    const detail = t('It is set in the environment. Agree only if it is the token of {0}.', server.url);
    const credential =
      shared && (await confirm(t('Use REYN_WEB_AUTH_TOKEN for this server?'), detail, t('Use It')))
        ? shared
        : await typeToken(server, refused !== undefined);
    return credential && (await this.store(server, credential)) ? credential : undefined;
  }
}

/** "localhost" is another server on each remote, and the stable API names only a remote's kind. */
function keyOf({ url }: Server): string {
  const { remoteName } = vscode.env;
  return JSON.stringify([
    'token',
    remoteName ? [remoteName, hostname(), process.env.WSL_DISTRO_NAME] : 'local',
    url,
  ]);
}

function fromEnvironment({ protocol }: Server): Credential | undefined {
  const token = process.env.REYN_WEB_AUTH_TOKEN?.trim();
  return protocol === 'reyn' && token ? { header: 'Authorization', value: `Bearer ${token}` } : undefined;
}

async function typeToken(server: Server, wasRefused: boolean): Promise<Credential | undefined> {
  const where =
    server.protocol === 'reyn'
      ? t('Paste the token, or the whole line that reyn web prints when it starts.')
      : t('Paste a bearer token, or a whole header such as "X-API-Key: value".');
  const typed = await vscode.window.showInputBox({
    title: safeMessage(t('Token for {0}', server.url)),
    prompt: wasRefused ? `${t('The server refused the last token.')} ${where}` : where,
    password: true,
    ignoreFocusOut: true,
    validateInput(text) {
      try {
        return void (text && parseCredential(text));
      } catch (error) {
        return errorText(error);
      }
    },
  });
  return typed ? parseCredential(typed) : undefined;
}
