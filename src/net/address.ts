import { t } from '@vscode/l10n';
import { isIP } from 'node:net';
import {
  bearer,
  credentialsIn,
  isCredentialParameter,
  pastedToken,
  withPluses,
  type Access,
} from './credential';

export interface Address {
  /** Canonical, with no credential in it. */
  readonly url: string;
  /** The token, as Reyn reads the address. */
  readonly token?: string;
  /** The whole query as it was given, if it holds a credential. */
  readonly query?: string;
  /** The address with only its `token` taken out. */
  readonly withoutToken?: string;
  readonly agent?: string;
  /** The text itself shows that this is a Reyn server. */
  readonly isReyn: boolean;
}

const TOKEN_PARAMETER = /^(?:token|access[_-]?token|api[_-]?key)$/i;
const SOCKET = /^(?:unix:(?:\/\/)?(?=\/)|(?=\/.*\.sock$))(.+)$/i;
const PRINTED_SOCKET = /^reyn web: bound to UNIX socket (\/.+) \(/;

/** Reads an address as people type or paste it. Throws an error that names what is wrong. */
export function parseAddress(input: string): Address {
  const typed = input
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^["'`<]|["'`>]$/g, '');
  const socket = (SOCKET.exec(typed) ?? PRINTED_SOCKET.exec(typed))?.[1];
  if (socket) return { url: `unix:${socket}`, isReyn: true };

  // NFKC turns the full-width characters of an input method into ASCII.
  const text = typed.normalize('NFKC');
  const url = urlIn(text);
  if (url.username || url.password) {
    throw new Error(
      t('Leave the user name and password out of the address; a token is asked for when needed.'),
    );
  }
  const query = credentialsIn(url.search).length > 0 ? url.search.slice(1) : undefined;
  const token =
    pastedToken(text) ??
    credentialsIn(withPluses(url.search)).findLast(([name]) => TOKEN_PARAMETER.test(name))?.[1] ??
    /\s--token[ =]["']?([^\s"']+)/.exec(text)?.[1];
  // A server that listens on every interface prints an address that nobody can dial.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  const [route, agent] = /\/agui\/chat\/([\w-]+)(?:\/events)?\/?$/.exec(url.pathname) ?? [];
  const isReyn = route !== undefined || /^reyn (?:web|chat)\b/.test(text);
  const path = url.pathname.slice(0, url.pathname.length - (route?.length ?? 0));
  const without = (isDropped: (name: string) => boolean): string => {
    if (isReyn) return url.origin + path.replace(/\/+$/, '');
    for (const name of [...url.searchParams.keys()].filter(isDropped)) url.searchParams.delete(name);
    // A number tells apart saved servers that differ in nothing but their credential. It is never sent.
    return url.origin + path.replace(/^\/+$/, '') + url.search + (/^#\d+$/.test(url.hash) ? url.hash : '');
  };
  const withoutToken = without((name) => TOKEN_PARAMETER.test(name));
  return { url: without(isCredentialParameter), token, query, withoutToken, agent, isReyn };
}

/** What the address holds to open a Reyn server, which takes its token in a header and so keeps it out of its access log. */
export function reynAccess({ token, query = '' }: Address): Access {
  const rest = query
    .split('&')
    .filter((pair) => !TOKEN_PARAMETER.test(pair.replace(/=.*/, '')))
    .join('&');
  return {
    credential: token === undefined ? undefined : bearer(token),
    query: credentialsIn(rest).length > 0 ? rest : undefined,
  };
}

function urlIn(text: string): URL {
  const written = /https?:\/\/[^\s"'`<>]+/i.exec(text)?.[0].replace(/[),;]+$/, '');
  if (!written && text.includes('://')) throw new Error(t('Use an http://, https:// or unix: address.'));
  const bare = isIP(text) === 6 ? `[${text}]` : text.replace(/^:?(\d{2,5})$/, 'localhost:$1');
  const candidate = (written ?? `http://${bare}`)
    // Reyn prints an IPv6 host without its brackets.
    .replace(/^(\w+:\/\/)([\da-f]*:[\da-f]*:[\da-f:]*)(:\d+\/)/i, '$1[$2]$3')
    // A token that was appended to a query as if there were none.
    .replace(/\?token=/gi, (found, at: number, whole: string) =>
      whole.indexOf('?') < at ? '&token=' : found,
    );
  const isPath = !written && /^[/\\]/.test(bare);
  if (isPath || /\s/.test(candidate) || !URL.canParse(candidate))
    throw new Error(t('That is not an address. Try one like localhost:8080.'));
  return new URL(candidate);
}

export const socketPathOf = (url: string): string | undefined =>
  url.startsWith('unix:') ? url.slice(5) : undefined;

/** Whether VS Code goes there directly, whatever proxy is set. It does not for the rest of 127.0.0.0/8. */
export const isLocal = (url: string): boolean =>
  socketPathOf(url) !== undefined || ['localhost', '127.0.0.1', '[::1]'].includes(new URL(url).hostname);

export const isOnThisMachine = (url: string): boolean =>
  isLocal(url) || /^127(?:\.\d+){3}$/.test(new URL(url).hostname);

/** Whether a token sent there would cross a network unencrypted. */
export const isExposed = (url: string): boolean => url.startsWith('http:') && !isLocal(url);

/** A SHA-256 fingerprint as bare upper-case hex, however it was written. */
export const bareFingerprint = (text: string): string =>
  text
    .replace(/^.*(?:sha-?256|fingerprint)/i, '')
    .replace(/[^0-9a-f]/gi, '')
    .toUpperCase();
