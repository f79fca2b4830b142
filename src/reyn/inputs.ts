import type { SameInput } from '../conversation/frames';
import { asString, type JsonObject } from '../json';

/** History holds a skill line as the skill's expanded text, under a `[:name]` heading. */
const skillOf = (text: string): string | undefined => {
  const [, typed, expanded] = /^\s*(?:(:\S+)|\[(:[^\s\]]+)\])/.exec(text) ?? [];
  return typed ?? expanded;
};

/** Input of this origin starts a turn, but never enters history. */
export const UNRECORDED_ORIGIN = 'hook';

export const originOf = ({ kind }: JsonObject): string | undefined =>
  kind === 'user' ? undefined : asString(kind);

export const sameInput: SameInput = ({ text: typed, origin }, recorded) => {
  if (!typed) return origin !== UNRECORDED_ORIGIN;
  if (typed.trim() === recorded.trim()) return true;
  const skill = skillOf(typed);
  return skill !== undefined && recorded.startsWith(`[${skill}]`);
};

/**
 * How often each input has run. History carries no ids, so only a count that has grown can show
 * that a message ran while we were away. Older pages do not count, as they would make it grow too.
 */
export class InputCounts {
  #uncounted: string[] = [];
  readonly #counts = new Map<string, number>();
  #latest: { readonly key: string; readonly count: number } | undefined;

  restart(history: string[]): void {
    this.#uncounted = history;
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
    return this.#counts.get(inputKey(text)) ?? 0;
  }
}

/** Equal for inputs that history cannot tell apart. */
export const inputKey = (text: string): string => skillOf(text) ?? text.trim();
