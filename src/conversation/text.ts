/* eslint-disable no-control-regex -- control characters are this file's subject */
const ESCAPES =
  /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Text without terminal sequences, control characters and direction overrides. */
export const plain = (text: string): string => text.replace(ESCAPES, '');

/** Text with everything that cannot be seen spelled out, for what a user is asked to approve. */
export const revealed = (text: string): string =>
  text.replace(
    UNSEEN,
    (char) => `⟨U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export const oneLine = (text: string, length = 120): string =>
  clip(
    plain(text.slice(0, length * 4))
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  );

export const literalPattern = (text: string, flags: string): RegExp =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags);

/** A Markdown code block that nothing inside it can close. */
export function fenced(code: string, language = ''): string {
  let longest = 2;
  for (const [run] of code.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language.replace(/[^\w+#.-]/g, '')}\n${code}${code.endsWith('\n') ? '' : '\n'}${fence}`;
}

/** Returned text goes in front of whatever has been typed since. */
export const joinDrafts = (returned: string, typed: string): string =>
  typed ? `${returned}\n${typed}` : returned;

export const errorText = (error: unknown): string => (error instanceof Error ? error.message : String(error));
