import { HIDDEN_ANSWER } from '../conversation/prompts';
import { isObject } from '../json';

/** A shorter secret is hidden only where it is a whole value; it would match all over ordinary text. */
const SEARCHED_LENGTH = 4;
/** Fields that hold the stream together. */
const STRUCTURAL = /^(type|role|subtype|op|id|encryptedValue)$|Id$/;

/** The secret answers given in this chat, kept in memory to hide them when the agent repeats them. */
export class Secrets {
  readonly #known = new Set<string>();

  get isEmpty(): boolean {
    return this.#known.size === 0;
  }

  add(secrets: readonly string[]): void {
    // Arguments and results are JSON inside a string, where a secret appears escaped.
    for (const secret of secrets)
      if (secret) this.#known.add(secret).add(JSON.stringify(secret).slice(1, -1));
  }

  hideInText(text: string): string {
    if (this.#known.has(text)) return HIDDEN_ANSWER;
    let hidden = text;
    for (const secret of this.#known)
      if (secret.length >= SEARCHED_LENGTH) hidden = hidden.replaceAll(secret, HIDDEN_ANSWER);
    return hidden;
  }

  hideIn(value: unknown): unknown {
    if (typeof value === 'string') return this.hideInText(value);
    if (typeof value === 'number') return this.#known.has(String(value)) ? HIDDEN_ANSWER : value;
    if (Array.isArray(value)) return value.map((item) => this.hideIn(item));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, field]) => [
        name,
        STRUCTURAL.test(name) ? field : this.hideIn(field),
      ]),
    );
  }
}
