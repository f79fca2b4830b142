import { writeJson } from '../json';

/** A line of a long secret, such as a private key, is a secret by itself from this length. */
const LINE_LENGTH = 16;

const inJson = (text: string): string => writeJson(text).slice(1, -1);

const unicodeEscaped = (text: string, characters: RegExp): string =>
  text.replace(characters, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The ways in which a program may write a secret back: as it is, or quoted for JSON, YAML, Markdown or a URL. */
export function spellingsOf(secret: string): string[] {
  const escaped = [
    unicodeEscaped(inJson(secret), /[^ -~]/g), // Python
    unicodeEscaped(inJson(secret), /[<>&]/g), // Go
    unicodeEscaped(inJson(secret), /[^ -~]|[<>&'+`]/g), // .NET
    unicodeEscaped(secret, /[^]/g),
  ];
  const quoted = [
    inJson(secret),
    secret.replaceAll("'", "''"),
    ...escaped,
    ...escaped.map((text) => text.replace(/(?<=\\u)[\da-f]{4}/g, (hex) => hex.toUpperCase())),
  ];
  const inForm = new URLSearchParams({ '': secret }).toString().slice(1);
  const inPath = inForm.replaceAll('+', '%20').replaceAll('%7E', '~');
  const inUrl = [
    inForm,
    ...[inPath, inPath.replaceAll('*', '%2A')].flatMap((text) => [
      text,
      text.replaceAll('%20', '+'),
      text.replaceAll('%2F', '/'),
    ]),
    inPath.replace(/%2[1789]/g, decodeURIComponent),
  ];
  return [
    secret,
    ...secret.split(/\s*\n\s*/).filter((line) => line.length >= LINE_LENGTH),
    secret.replace(/[_*]/g, '\\$&'),
    ...quoted,
    // Quoted text is quoted again inside an event.
    ...quoted.map(inJson),
    ...inUrl,
    ...inUrl.map((text) => text.replace(/%[\dA-F]{2}/g, (hex) => hex.toLowerCase())),
  ];
}
