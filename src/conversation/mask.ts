import { isObject, writeJson } from '../json';
import { HIDDEN_ANSWER } from './prompts';
import { literalPattern } from './text';

/** A shorter secret would match all over ordinary text. */
const SEARCHED_LENGTH = 4;

/**
 * What a field of an event holds. Structure is never masked. A payload is masked under any field
 * name, and a short secret where it is a whole value; in a result, also where it is a word.
 */
export type FieldRole = 'structure' | 'payload' | 'result' | undefined;

/** The secret answers given in one chat, kept in memory to hide them when they are repeated. */
export class Mask {
  /** Longest first, so that one that holds another is hidden whole. */
  #searched: string[] = [];
  readonly #short = new Map<string, RegExp>();
  readonly #known = new Set<string>();

  constructor(private readonly roleOf: (field: string) => FieldRole) {}

  get isEmpty(): boolean {
    return this.#known.size === 0;
  }

  /** Learns the secret as it is, and as JSON and YAML quote it. */
  add(answer: string): void {
    const secret = answer.trim();
    if (!secret || secret === HIDDEN_ANSWER) return;
    for (const spelling of [secret, writeJson(secret).slice(1, -1), secret.replaceAll("'", "''")]) {
      this.#known.add(spelling);
      if (spelling.length < SEARCHED_LENGTH)
        this.#short.set(spelling, new RegExp(`(?<!\\w)${literalPattern(spelling, '').source}(?!\\w)`, 'g'));
    }
    this.#searched = [...this.#known]
      .filter((spelling) => !this.#short.has(spelling))
      .sort((a, b) => b.length - a.length);
  }

  text(text: string): string {
    return this.#searched.reduce((shown, secret) => shown.replaceAll(secret, HIDDEN_ANSWER), text);
  }

  /** A masked copy of parsed JSON. */
  value(value: unknown, role?: FieldRole): unknown {
    if (role === 'structure') return value;
    if (Array.isArray(value)) return value.map((item) => this.value(item, role));
    if (isObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([name, field]) => [name, this.value(field, role ?? this.roleOf(name))]),
      );
    }
    if (role && (typeof value === 'string' || typeof value === 'number') && this.#known.has(String(value)))
      return HIDDEN_ANSWER;
    if (typeof value !== 'string') return value;
    const words = role === 'result' ? [...this.#short.values()] : [];
    return words.reduce((shown, word) => shown.replace(word, HIDDEN_ANSWER), this.text(value));
  }

  /** How much of `text` is clear of an ending that may be the start of a secret. */
  clearLength(text: string): number {
    return Math.min(text.length, ...this.#searched.map((secret) => openingAtEnd(text, secret)));
  }
}

/** Masks texts that stream in pieces, by holding back what may be the start of a secret. */
export class Pieces {
  readonly #held = new Map<string, string>();

  constructor(private readonly mask: Mask) {}

  /** What can be shown now. */
  next(stream: string, piece: string): string {
    const text = this.mask.text(this.rest(stream) + piece);
    const clear = this.mask.clearLength(text);
    if (clear < text.length) this.#held.set(stream, text.slice(clear));
    return text.slice(0, clear);
  }

  /** What was held back, for when the stream is complete. */
  rest(stream: string): string {
    const held = this.#held.get(stream) ?? '';
    this.#held.delete(stream);
    return held;
  }
}

/** Where the longest ending of `text` that `secret` begins with starts. */
function openingAtEnd(text: string, secret: string): number {
  const first = secret.charAt(0);
  let at = text.indexOf(first, text.length - secret.length + 1);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at < 0 ? text.length : at;
}
