import { t } from '@vscode/l10n';

export interface Credential {
  readonly header: string;
  readonly value: string;
}

/** Reads a pasted token: bare, after "Bearer", inside a URL or an assignment, or as a whole "Name: value" header. */
export function parseCredential(input: string): Credential {
  const text = input
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^(?:export )?(?:REYN_WEB_AUTH_)?token(?:=|:\s+)(?=[^=])/i, '')
    .replace(/^(["'`])(.*)\1$/, '$2');
  const inUrl = /[?&]token=[^\s&#]+/.exec(text)?.[0];
  const [, header, value] = (!inUrl && /^([\w-]+):\s+(.+)$/.exec(text)) || [];
  const token = inUrl
    ? (new URLSearchParams(inUrl.slice(1)).get('token') ?? '')
    : text.replace(/^bearer\s+/i, '');
  if (!/^[\x20-\x7e]+$/.test(value ?? token)) {
    throw new Error(t('A token is one line of ASCII characters. Check what was pasted.'));
  }
  return header && value ? { header, value } : { header: 'Authorization', value: `Bearer ${token}` };
}

/** What must never show of a credential: its value, less a scheme such as "Bearer". */
export const secretsOf = (credential: Credential | undefined): string[] =>
  credential ? [credential.value.replace(/^[a-z]+ +/i, '')] : [];
