import type { Conversation } from '../conversation/conversation';
import type { Choice, Prompt } from '../conversation/prompts';
import { asList, asObject, asString, asStrings, asText, isObject, type JsonObject } from '../json';
import type { Secrets } from './secrets';

const PERSISTING = new Set(['always', 'never', 'just_path', 'recursive']);
const DECLINING = new Set(['no', 'never', 'decline']);

export const recordId = (promptId: string): string => `answer:${promptId}`;

/** A label without its terminal hotkey: "[y]es" reads "Yes", and "[1] red" reads "red". */
export function choiceLabel(label: string, hotkey?: string): string {
  const mark = hotkey ? `[${hotkey}]` : /^\[\w\]/.exec(label)?.[0];
  const at = mark ? label.toLowerCase().indexOf(mark.toLowerCase()) : -1;
  if (!mark || at < 0) return label;
  const [before, key, after] = [
    label.slice(0, at),
    label.slice(at + 1, at + mark.length - 1),
    label.slice(at + mark.length),
  ];
  if (before) return before + key + after;
  return after.startsWith(' ') ? after.trim() : key.toUpperCase() + after;
}

function readChoice(value: unknown): Choice {
  const { id, label, hotkey } = asObject(value);
  const text = choiceLabel(asText(label ?? id), asString(hotkey));
  return {
    id: asText(id),
    label: text,
    persists: PERSISTING.has(asText(id)) || /\balways\b/i.test(text),
    declines: DECLINING.has(asText(id)),
  };
}

/** Pending prompts: the union, by id, of those announced and the one that STATE names as head. */
export class Prompts {
  /** Every prompt seen, pending or not. */
  readonly #seen = new Map<string, Prompt>();
  readonly #settled = new Set<string>();
  /** Those whose display frame has come, and with it all that went before. */
  readonly #displayed = new Set<string>();
  /** `undefined` while the server has not said. */
  #head: string | null | undefined;

  constructor(
    private readonly conversation: Conversation,
    private readonly secrets: Secrets,
    /** The turn that a record belongs in. */
    private readonly turn: () => string | undefined,
  ) {}

  get head(): string | null | undefined {
    return this.#head;
  }

  /** Prompts show although the server names none, as when one was cancelled ahead of its frame. */
  get inDoubt(): boolean {
    return this.#head === null && this.conversation.prompts.size > 0;
  }

  /** Whether we had followed the turn all the way to this head, so that it has not moved since. */
  wasWaitingAt(head: unknown): boolean {
    const id = asText(asObject(head).id);
    return id === this.#head && this.#displayed.has(id);
  }

  displayed(meta: JsonObject, text: string): void {
    const id = asText(meta.intervention_id);
    this.#displayed.add(id);
    this.announced(id, asText(meta.intervention_kind), { prompt: text, ...meta }, false);
  }

  knows(id: string): boolean {
    return this.#seen.has(id);
  }

  announced(id: string, kind: string, fields: JsonObject, waiting: boolean): void {
    // The frame can lag behind a snapshot whose history already holds the answer.
    const isAnswered = this.conversation.tree.get(recordId(id))?.row.state === 'done';
    if (!id || this.#settled.has(id) || isAnswered) return;
    const earlier = this.conversation.prompts.get(id);
    const listed = asList(fields.choices).map(readChoice);
    const choices = listed.length > 0 ? listed : (earlier?.choices ?? []);
    const question = asText(fields.prompt) || (earlier?.question ?? '');
    const detail = asText(fields.detail) || earlier?.detail;
    if (choices.length === 0) this.secrets.guess(id, kind, `${question}\n${detail ?? ''}`);
    const prompt: Prompt = {
      ...earlier,
      id,
      question,
      detail,
      choices,
      input: choices.length > 0 ? undefined : this.secrets.isSecret(id) ? 'secret' : 'text',
      suggestions: fields.suggestions ? asStrings(fields.suggestions) : earlier?.suggestions,
      waiting: waiting && id !== this.#head && earlier?.waiting !== false,
      editRow:
        earlier?.editRow ??
        (kind === 'permission.file.write' || !kind ? this.#editAskedFor(question) : undefined),
    };
    this.#seen.set(id, prompt);
    this.conversation.apply({ type: 'prompt', prompt });
  }

  /** The head is the oldest pending prompt, so it outlived all that were before it. */
  headIs(value: unknown, inSnapshot: boolean): void {
    if (value === undefined) return;
    const id = isObject(value) ? asText(value.id) : null;
    const previous = this.#head;
    this.#head = id;
    if (previous && previous !== id) this.retire(previous);
    // The reply to our answer can retire the head before STATE moves on from it.
    const isPassed = id !== null && this.#settled.has(id);
    if ((inSnapshot || id) && !isPassed) {
      for (const pending of [...this.conversation.prompts.keys()]) {
        if (pending === id) break;
        this.retire(pending);
      }
    }
    if (id) this.announced(id, '', asObject(value), false);
    else if (!this.turn()) this.turnEnded();
  }

  /** A cancel ends the prompts behind the head with no word from the server. */
  turnEnded(): void {
    if (this.#head !== null) return;
    for (const prompt of [...this.conversation.prompts.values()]) if (prompt.waiting) this.retire(prompt.id);
  }

  answered(id: string, choiceId: string | undefined, text: string): void {
    const choices = this.#seen.get(id)?.choices ?? [];
    const label =
      choices.find((choice) => choice.id === choiceId)?.label ??
      (choices.length > 0 ? choiceLabel(text) : text);
    this.retire(id, 'done', label || undefined);
  }

  /** Leaves a record. The head can move on before the answer is reported, so a record can improve. */
  retire(id: string, state: 'done' | 'cancelled' = 'cancelled', answer?: string): void {
    const { conversation } = this;
    const prompt = this.#seen.get(id);
    const record = conversation.tree.get(recordId(id))?.row;
    const wasSettled = this.#settled.has(id);
    this.#settled.add(id);
    if (!prompt || (wasSettled && (state !== 'done' || !record))) return;
    conversation.apply({ type: 'promptGone', id });
    const parent = this.turn() ?? conversation.tree.lastTurn?.row.id;
    const known = record?.state === 'done' ? record : undefined;
    conversation.apply({
      type: 'row',
      parent,
      row: {
        id: recordId(id),
        kind: 'answer',
        text: prompt.question,
        state: known?.state ?? state,
        subject: known?.subject ?? answer,
      },
    });
  }

  /** The view moves to another session, whose prompts are announced afresh. */
  reset(): void {
    for (const id of [...this.conversation.prompts.keys()])
      this.conversation.apply({ type: 'promptGone', id });
    this.#head = undefined;
  }

  /** Looks again for the edit behind each prompt; the head can come before its call. */
  callStarted(): void {
    for (const { id, question, editRow } of [...this.conversation.prompts.values()]) {
      if (!editRow) this.conversation.changePrompt(id, { editRow: this.#editAskedFor(question) });
    }
  }

  /** The one running call that edits the file that the question names. */
  #editAskedFor(question: string): string | undefined {
    const running =
      this.conversation.tree
        .get(this.turn())
        ?.descendants()
        .filter(({ row }) => row.state === 'running' && row.edit) ?? [];
    const row = running.length === 1 ? running[0]?.row : undefined;
    const path = row?.file?.path.replace(/^\.?\//, '');
    const named = path && ['/', "'", ' '].some((before) => `${question}'`.includes(`${before}${path}'`));
    return named && row?.edit?.type !== 'delete' ? row?.id : undefined;
  }
}
