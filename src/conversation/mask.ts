import { isObject } from '../json';
import { spellingsOf } from './spellings';
import { literalPattern } from './text';

export const HIDDEN = '••••••••';

/** A shorter secret, or a shorter start of one, would match all over ordinary text. */
const SEARCHED_LENGTH = 4;

export interface Secrets {
  /** What the person gave as secret answers in this conversation. */
  readonly answers: readonly string[];
  readonly tokens: readonly string[];
}

/**
 * Hides one chat's secrets in what leaves for the page, the log, an export or the disk. It makes
 * copies: the conversation itself, and all that goes to the agent, stay exact.
 */
export class Mask {
  /** Counts changes, so that what was masked earlier can be masked again. */
  version = 0;
  #secrets: Secrets = { answers: [], tokens: [] };
  /** Longest first, so that one that holds another is hidden whole. */
  #long: string[] = [];
  #short = new Map<string, RegExp>();
  /** Matches the start of every spelling. Most text has none, and needs no more work. */
  #hint: RegExp | undefined;

  get secrets(): Secrets {
    return this.#secrets;
  }

  get isEmpty(): boolean {
    return this.#long.length === 0;
  }

  get hasAnswers(): boolean {
    return this.#secrets.answers.length > 0;
  }

  add({ answers = [], tokens = [] }: Partial<Secrets>): void {
    const known = this.#secrets;
    const next = { answers: joined(known.answers, answers), tokens: joined(known.tokens, tokens) };
    if (next.answers.length > known.answers.length || next.tokens.length > known.tokens.length)
      this.#use(next);
  }

  /** The conversation is over. */
  forgetAnswers(): void {
    this.#use({ ...this.#secrets, answers: [] });
  }

  /** For what people and models say. A short secret is hidden only if it is all that is said. */
  prose(text: string): string {
    if (!this.#hint?.test(text)) return text;
    if (this.#short.has(text.trim())) return HIDDEN;
    const masked = this.whole(text);
    // Text is often shortened before it gets here.
    return masked
      .split('…')
      .map((part, at, { length }) => (at < length - 1 ? this.#withoutStart(part) : part))
      .join('…');
  }

  /** For data, errors and logs, where a short secret is also hidden as a word. */
  text(text: string): string {
    if (!this.#hint?.test(text)) return text;
    let masked = this.prose(text);
    for (const word of this.#short.values()) masked = masked.replace(word, HIDDEN);
    return masked;
  }

  /** Hides only the long secrets that the text holds whole. */
  whole(text: string): string {
    if (!this.#hint?.test(text)) return text;
    return this.#long.reduce((masked, secret) => masked.replaceAll(secret, HIDDEN), text);
  }

  /** For text that may have broken off in the middle of a secret. */
  brokenOff(text: string): string {
    return this.#withoutStart(this.whole(text));
  }

  /** A masked copy of plain data, or the value itself if it holds no secret. */
  value(value: unknown): unknown {
    if (this.isEmpty || !this.#holds(value)) return value;
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((item) => this.value(item));
    if (!isObject(value)) return HIDDEN;
    return Object.fromEntries(
      Object.entries(value).map(([name, field]) => [this.whole(name), this.value(field)]),
    );
  }

  /** How much of `text` is clear of an ending that may be the start of a secret. */
  clearLength(text: string): number {
    return this.#long.reduce((clear, secret) => Math.min(clear, startAtEnd(text, secret)), text.length);
  }

  #holds(value: unknown): boolean {
    if (typeof value === 'string') return this.text(value) !== value;
    if (typeof value === 'number' || typeof value === 'bigint')
      return this.#secrets.answers.includes(String(value));
    if (Array.isArray(value)) return value.some((item) => this.#holds(item));
    if (!isObject(value)) return false;
    for (const name in value) if (this.whole(name) !== name || this.#holds(value[name])) return true;
    return false;
  }

  #withoutStart(text: string): string {
    const clear = this.clearLength(text);
    return text.length - clear < SEARCHED_LENGTH ? text : text.slice(0, clear) + HIDDEN;
  }

  #use(secrets: Secrets): void {
    const spellings = [...new Set([...secrets.answers, ...secrets.tokens].flatMap(spellingsOf))];
    const asWord = (text: string): RegExp =>
      new RegExp(`(?<!\\w)${literalPattern(text, '').source}(?!\\w)`, 'g');
    this.#secrets = secrets;
    this.#long = spellings.filter(isLong).sort((a, b) => b.length - a.length);
    this.#short = new Map(spellings.filter((text) => !isLong(text)).map((text) => [text, asWord(text)]));
    const starts = new Set(
      spellings.map((text) => literalPattern(text.slice(0, SEARCHED_LENGTH), '').source),
    );
    this.#hint = starts.size > 0 ? new RegExp([...starts].join('|')) : undefined;
    this.version++;
  }
}

const isLong = (spelling: string): boolean => spelling.length >= SEARCHED_LENGTH;

const joined = (known: readonly string[], more: readonly string[]): string[] => [
  ...new Set([...known, ...more.map((text) => text.trim()).filter((text) => /[^•]/.test(text))]),
];

/** Where the longest ending of `text` that `secret` begins with starts. */
function startAtEnd(text: string, secret: string): number {
  const first = secret.charAt(0);
  let at = text.indexOf(first, text.length - secret.length + 1);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at < 0 ? text.length : at;
}

/** Masks texts that stream in pieces, by holding back what may be the start of a secret. */
export class Pieces {
  readonly #held = new Map<string, string>();

  constructor(private readonly mask: Mask) {}

  /** What can be shown now. */
  next(stream: string, piece: string): string {
    if (this.mask.isEmpty) return piece;
    const text = this.mask.whole(this.rest(stream) + piece);
    const clear = this.mask.clearLength(text);
    if (clear < text.length) this.#held.set(stream, text.slice(clear));
    return text.slice(0, clear);
  }

  /** Takes what was held back. */
  rest(stream: string): string {
    const held = this.#held.get(stream) ?? '';
    this.#held.delete(stream);
    return held;
  }
}
