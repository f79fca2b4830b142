import { t } from '@vscode/l10n';
import { hostname } from 'node:os';
import * as vscode from 'vscode';
import { errorText } from '../conversation/text';
import { isExposed, isLocal, parseAddress } from '../net/address';
import { bearer, parseCredential, queryWith, type Access } from '../net/credential';
import type { Endpoint } from '../net/http';
import { TokenStore } from '../net/tokenStore';
import { confirm } from './dialogs';
import { safeMessage } from './safeText';
import { serverAt, type Server } from './servers';

/** Each server's token. One is stored for an unencrypted address only with the user's consent. */
export class Credentials {
  readonly #tokens: TokenStore;

  constructor(secrets: vscode.SecretStorage) {
    this.#tokens = new TokenStore({
      get: (url) => secrets.get(keyOf(url)),
      set: (url, text) => (text === undefined ? secrets.delete(keyOf(url)) : secrets.store(keyOf(url), text)),
    });
  }

  /** `onRefused` is called if a new token turns out not to work, so that the earlier one stays. */
  async get(server: Server, onRefused?: () => void): Promise<Pick<Endpoint, 'access' | 'trial'>> {
    if (server.started) return { access: server.access, trial: undefined };
    return this.#tokens.get(server.url, isLocal(server.url) ? fromEnvironment(server) : undefined, onRefused);
  }

  /** Returns false when the user declines to send it unencrypted. */
  async store(server: Server, access: Access, hasConsent = false): Promise<boolean> {
    const detail = t(
      'Anyone on the network between you and {0} could read it. Prefer https, or an SSH tunnel.',
      server.url,
    );
    if (
      !hasConsent &&
      isExposed(server.url) &&
      !(await confirm(t('Send the token over plain HTTP?'), detail, t('Send Unencrypted')))
    )
      return false;
    if (!server.started) await this.#tokens.add(server.url, access);
    return true;
  }

  forget({ url }: Server): Promise<void> {
    return this.#tokens.forget(url);
  }

  move(from: string, to: string): Promise<void> {
    return this.#tokens.move(from, to);
  }

  /** Asks for a token and stores it. `refused` is what the server has just turned down. */
  async ask(server: Server, refused: Access | undefined): Promise<Access | undefined> {
    const unconsented = await this.#tokens.unconsented(server.url);
    const shared = refused ? undefined : fromEnvironment(server);
    const detail = t('It is set in the environment. Agree only if it is the token of {0}.', server.url);
    const access =
      unconsented ??
      (shared && (await confirm(t('Use REYN_WEB_AUTH_TOKEN for this server?'), detail, t('Use It')))
        ? shared
        : await typeToken(server, (await this.get(server)).access?.query, refused !== undefined));
    return access && (await this.store(server, access)) ? access : undefined;
  }
}

/** "localhost" is another server on each remote, and the stable API names only a remote's kind. */
function keyOf(url: string): string {
  const { remoteName } = vscode.env;
  return JSON.stringify([
    'token',
    remoteName ? [remoteName, hostname(), process.env.WSL_DISTRO_NAME] : 'local',
    url,
  ]);
}

function fromEnvironment({ protocol }: Server): Access | undefined {
  const token = process.env.REYN_WEB_AUTH_TOKEN?.trim();
  return protocol === 'reyn' && token ? { credential: bearer(token) } : undefined;
}

/** `query` is the stored one, if the server's credential goes there. */
async function typeToken(
  server: Server,
  query: string | undefined,
  wasRefused: boolean,
): Promise<Access | undefined> {
  const read = (text: string): Access => {
    const inAddress = /^\W*https?:\/\//i.test(text)
      ? serverAt(parseAddress(text), server.protocol).access
      : undefined;
    const renewed = queryWith(query, text);
    return inAddress ?? (renewed === undefined ? { credential: parseCredential(text) } : { query: renewed });
  };
  const where =
    query !== undefined
      ? t(
          'Paste the new key, or the whole address with it. For a header, write "Bearer token" or "Name: value".',
        )
      : server.protocol === 'reyn'
        ? t('Paste the token, or the whole line that reyn web prints when it starts.')
        : t('Paste a bearer token, or a whole header such as "X-API-Key: value".');
  const typed = await vscode.window.showInputBox({
    title: safeMessage(t('Token for {0}', server.url)),
    prompt: wasRefused ? `${t('The server refused the last token.')} ${where}` : where,
    password: true,
    ignoreFocusOut: true,
    validateInput(text) {
      try {
        return void (text && read(text));
      } catch (error) {
        return errorText(error);
      }
    },
  });
  return typed ? read(typed) : undefined;
}
