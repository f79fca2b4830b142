import { t } from '@vscode/l10n';
import { isIP } from 'node:net';

export interface Address {
  /** Canonical, with no token in it. */
  readonly url: string;
  readonly token?: string;
  readonly agent?: string;
  /** The text itself shows that this is a Reyn server. */
  readonly isReyn: boolean;
}

const SECRET_PARAMETER = /^(?:token|access[_-]?token|api[_-]?key)$/i;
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
  let token = /\s--token[ =]["']?([^\s"']+)/.exec(text)?.[1];
  for (const [name, value] of [...url.searchParams]) {
    if (!SECRET_PARAMETER.test(name)) continue;
    token = value || undefined;
    url.searchParams.delete(name);
  }
  // A server that listens on every interface prints an address that nobody can dial.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  const [route, agent] = /\/agui\/chat\/([\w-]+)(?:\/events)?\/?$/.exec(url.pathname) ?? [];
  const isReyn = route !== undefined || /^reyn (?:web|chat)\b/.test(text);
  const path = url.pathname.slice(0, url.pathname.length - (route?.length ?? 0));
  const rest = isReyn ? path.replace(/\/+$/, '') : path.replace(/^\/+$/, '') + url.search;
  return { url: url.origin + rest, token, agent, isReyn };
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

export function isLocal(url: string): boolean {
  if (socketPathOf(url)) return true;
  const { hostname } = new URL(url);
  return (
    hostname === 'localhost' || hostname === '[::1]' || (isIP(hostname) === 4 && hostname.startsWith('127.'))
  );
}

/** Whether a token sent there would cross a network unencrypted. */
export const isExposed = (url: string): boolean => url.startsWith('http:') && !isLocal(url);

/** A SHA-256 fingerprint as bare upper-case hex, however it was written. */
export const bareFingerprint = (text: string): string =>
  text
    .replace(/^.*(?:sha-?256|fingerprint)/i, '')
    .replace(/[^0-9a-f]/gi, '')
    .toUpperCase();
