import type { SameInput } from '../conversation/frames';
import { asString, type JsonObject } from '../json';

/**
 * Whether history's text can be this skill line. It holds `:review a.py` as the heading `[:review]`,
 * the skill's own text, a blank line and `a.py`.
 */
function isExpansionOf(typed: string, recorded: string): boolean {
  const [, skill, args = ''] = /^\s*(:\S+)(?:\s+:\S+)*\s*([^]*)$/.exec(typed) ?? [];
  return (
    skill !== undefined &&
    recorded.startsWith(`[${skill}]`) &&
    (!args || recorded.trimEnd().endsWith(`\n${args.trimEnd()}`))
  );
}

/** With no arguments, the expansion ends as the skill's file does, in a line break; arguments never do. */
const isSurelyExpansionOf = (typed: string, recorded: string): boolean =>
  isExpansionOf(typed, recorded) && (/\s[^\s:]/.test(typed.trim()) || recorded.endsWith('\n'));

/** Input of this origin starts a turn, but never enters history. */
export const UNRECORDED_ORIGIN = 'hook';

export const originOf = ({ kind }: JsonObject): string | undefined =>
  kind === 'user' ? undefined : asString(kind);

export const sameInput: SameInput = ({ text: typed, origin }, recorded) => {
  if (!typed) return origin !== UNRECORDED_ORIGIN;
  return typed.trim() === recorded.trim() || isExpansionOf(typed, recorded);
};

/**
 * How often each input has run. History carries no ids, so only a count that has grown can show
 * that a message ran while we were away. Older pages do not count, as they would make it grow too.
 */
export class InputCounts {
  #uncounted: string[] = [];
  readonly #counts = new Map<string, number>();
  #expansions: string[] = [];
  #latest: { readonly key: string; readonly count: number } | undefined;

  restart(history: string[]): void {
    this.#uncounted = history;
    this.#expansions = history.filter((text) => text.startsWith('[:'));
    this.#counts.clear();
  }

  add(text: string): void {
    this.#uncounted.push(text);
    this.#latest = { key: inputKey(text), count: this.of(text) };
  }

  /** Like `of`, with the input that started last, which history may not have had yet. */
  started(text: string): number {
    return Math.max(this.of(text), this.#latest?.key === inputKey(text) ? this.#latest.count : 0);
  }

  of(text: string): number {
    for (const key of this.#uncounted.splice(0).map(inputKey))
      this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    const expanded = this.#expansions.filter((recorded) => isSurelyExpansionOf(text, recorded));
    return (this.#counts.get(inputKey(text)) ?? 0) + expanded.length;
  }
}

/** Equal for inputs that history cannot tell apart. */
export const inputKey = (text: string): string => text.trim();
