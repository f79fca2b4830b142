import type { Memory } from '../chat/connection';
import { HIDDEN_ANSWER } from '../conversation/prompts';
import { literalPattern } from '../conversation/text';
import { asList, asObject, asText, isObject, type JsonObject } from '../json';

const ASKS_FOR_SECRET =
  /pass(?:word|phrase|code)|secret|credential|\btoken\b|(?:api|access|private|license)[ -]?key|_(?:key|token)\b|シークレット|パスワード|トークン|環境変数 .+ の値/i;
/** The words that make Reyn itself treat a field of an MCP form as sensitive. */
const SENSITIVE_FIELD = /password|token|key|secret|credential/i;
const ECHO_FIELDS = ['text', 'args', 'result', '_result', 'message', 'error_message'];
const RESULT_FIELDS = new Set(['result', '_result']);
/** A shorter secret would match parts of ordinary words, so it is removed only from results, as a word. */
const SHORTEST_ANYWHERE = 6;

/** The secret as it is, and as JSON and YAML quote it. */
const spellings = (secret: string): string[] => [
  secret,
  JSON.stringify(secret).slice(1, -1),
  secret.replaceAll("'", "''"),
];

export function asksForSecret(kind: string, wording: string): boolean {
  return (
    kind.includes('secret') ||
    ASKS_FOR_SECRET.test(wording) ||
    (kind.startsWith('mcp_elicitation') && SENSITIVE_FIELD.test(wording))
  );
}

/** The server repeats answers in events and history. This removes the secret ones as they come in. */
export class Secrets {
  /** Each secret, with its pattern if it is a short one. */
  readonly #values = new Map<string, RegExp | undefined>();

  constructor(private readonly memory: Memory) {}

  isSecret(id: string): boolean {
    return this.memory.secretPrompts.includes(id);
  }

  shown(id: string, answer: string): string {
    return this.isSecret(id) ? HIDDEN_ANSWER : answer;
  }

  mark(id: string): void {
    if (!this.isSecret(id)) this.memory.secretPrompts.push(id);
  }

  /** A tool's result can repeat the answer under no id at all. */
  learn(value: string): void {
    const secret = value.trim();
    if (!secret || secret === HIDDEN_ANSWER) return;
    for (const spelling of spellings(secret)) {
      const { source } = literalPattern(spelling, '');
      const isShort = spelling.length < SHORTEST_ANYWHERE;
      this.#values.set(spelling, isShort ? new RegExp(`(?<!\\w)${source}(?!\\w)`, 'g') : undefined);
    }
  }

  /** Changes the block in place. The answer to a prompt that we never saw counts as secret. */
  redact(block: JsonObject, isKnownPrompt: (id: string) => boolean): void {
    if (block.frame === 'messages') {
      const entries = asList(block.messages);
      for (const entry of entries)
        if (isObject(entry) && entry.kind === 'intervention_resolved')
          this.#redactRecord(asObject(entry.meta), isKnownPrompt);
      if (this.#values.size > 0) for (const entry of entries) this.#scrubFields(asObject(entry));
      return;
    }
    if (block.type === 'user_answered_intervention' || block.type === 'intervention_answer_submitted') {
      const data = asObject(block.data);
      const id = asText(data.intervention_id);
      if (this.isSecret(id) || !isKnownPrompt(id))
        for (const field of ['text', 'answer_text']) this.#hide(data, field, this.isSecret(id));
    } else if (this.#values.size > 0 && block.kind !== 'intervention') {
      this.#scrubFields(block);
    }
  }

  #redactRecord(meta: JsonObject, isKnownPrompt: (id: string) => boolean): void {
    const id = asText(meta.intervention_id);
    const isChoice = /^\[\w\][\w ,]/.test(asText(meta._answer_label));
    const looksSecret =
      !isKnownPrompt(id) && !isChoice && asksForSecret('', `${asText(meta.prompt)} ${asText(meta.detail)}`);
    if (this.isSecret(id) || looksSecret) this.#hide(meta, '_answer_label', true);
  }

  #hide(holder: JsonObject, field: string, isSurelySecret: boolean): void {
    if (!holder[field]) return;
    if (isSurelySecret) this.learn(asText(holder[field]));
    holder[field] = HIDDEN_ANSWER;
  }

  #scrubFields(block: JsonObject): void {
    for (const holder of [block, asObject(block.data), asObject(block.meta)]) {
      for (const field of ECHO_FIELDS)
        if (field in holder) holder[field] = this.#scrub(holder[field], RESULT_FIELDS.has(field));
    }
  }

  #scrub(value: unknown, isResult: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#scrub(item, isResult));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, this.#scrub(item, isResult)]),
      );
    if (typeof value !== 'string') return value;
    let text = value;
    for (const [secret, word] of this.#values)
      if (!word || isResult) text = text.replaceAll(word ?? secret, HIDDEN_ANSWER);
    return text;
  }
}
