import { t } from '@vscode/l10n';

export interface Credential {
  readonly header: string;
  readonly value: string;
}

/** What opens a server. */
export interface Access {
  readonly credential?: Credential;
  /** A whole query that holds a credential. It goes out as it was given, in place of the address's own. */
  readonly query?: string;
}

/** `key` and `code` also end names that only select something, such as `agent_key` and `country_code`. */
const CREDENTIAL_PARAMETER =
  /^(?:key|code|sig|auth|pwd|jwt)$|(?:token|secret|password|passwd|signature|credential|authorization|(?:api|access|secret|auth|app|client|subscription|functions)[_-]?key)$/i;

/** Tokens also have colons, as in `id:secret`, so with no space after it a name must look like a header's. */
const HEADER = /^(?:([\w-]+):\s+|(x-[\w-]+|authorization|cookie|(?:[a-z]+-)*(?:api-?)?(?:key|token)):)(.+)$/i;
const SCHEME = /^[a-z][\w-]* +(?=\S)/i;

export const isCredentialParameter = (name: string): boolean => CREDENTIAL_PARAMETER.test(name);

export const credentialsIn = (query: string | undefined): [name: string, value: string][] =>
  [...new URLSearchParams(query)].filter(([name, value]) => value !== '' && isCredentialParameter(name));

/** A "+" that was never escaped reads as a space, though in a token it is a plus. */
export const withPluses = (query: string): string => query.replaceAll('+', '%2B');

/** Reyn prints its token as it was configured, with nothing escaped. */
export const printedToken = (line: string): string | undefined =>
  /^reyn web: open [^\s?]+\?token=(.+)/.exec(line)?.[1];

/** In a paste, the next line of output can follow after a space. */
export const pastedToken = (text: string): string | undefined => printedToken(text)?.split(/\s/)[0];

export const bearer = (token: string): Credential => ({ header: 'Authorization', value: `Bearer ${token}` });

const tidied = (input: string): string =>
  input
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^(?:export )?(?:REYN_WEB_AUTH_)?token(?:=|:\s+)(?=[^=])/i, '')
    .replace(/^(["'`])(.*)\1$/, '$2');

/** Reads a pasted token: bare, after a scheme, inside a URL or an assignment, or as a whole "Name: value" header. */
export function parseCredential(input: string): Credential {
  const text = tidied(input);
  const [pair = ''] = /(?<=[?&])token=[^\s&#]+/.exec(text) ?? [];
  const inUrl = pastedToken(text) ?? new URLSearchParams(withPluses(pair)).get('token');
  const [, spaced, tight, value] = (!inUrl && HEADER.exec(text)) || [];
  const header = spaced ?? tight;
  const token = inUrl ?? text.replace(/^bearer\s+/i, '');
  if (!/^[\x20-\x7e]+$/.test(value ?? token)) {
    throw new Error(t('A token is one line of ASCII characters. Check what was pasted.'));
  }
  if (header && value) return { header, value };
  return !inUrl && token === text && SCHEME.test(text)
    ? { header: 'Authorization', value: text }
    : bearer(token);
}

/** A bare token takes the place of the one credential that a query holds. Nothing, if it is anything else. */
export function queryWith(query: string | undefined, input: string): string | undefined {
  const [only, ...others] = credentialsIn(query);
  const token = tidied(input);
  if (!only || others.length > 0 || parseCredential(input).value !== bearer(token).value) return undefined;
  const parameters = new URLSearchParams(query);
  parameters.set(only[0], token);
  return parameters.toString();
}

/** What must never show: a header's value, less a scheme such as "Bearer", and the credentials in a query. */
export function secretsOf({ credential, query = '' }: Access = {}): string[] {
  const given = [query, withPluses(query)].flatMap(credentialsIn).map(([, value]) => value);
  return [...(credential ? [credential.value.replace(SCHEME, '')] : []), ...given];
}
