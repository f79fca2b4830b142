import type { Memory } from '../chat/connection';
import { HIDDEN, type Mask } from '../conversation/mask';
import { asksForSecret } from '../conversation/secretWording';
import { asList, asObject, asText, isObject, type JsonObject } from '../json';

/** Knows which prompts are secret, and learns their answers as the server repeats them. */
export class Secrets {
  constructor(
    private readonly memory: Memory,
    private readonly mask: Mask,
  ) {}

  isSecret(id: string): boolean {
    return this.memory.secretPrompts.includes(id);
  }

  /** Goes by a prompt's kind and wording, unless the person has said otherwise. */
  guess(id: string, kind: string, wording: string): void {
    if (this.isSecret(id) || this.memory.plainPrompts.includes(id)) return;
    if (kind.includes('secret') || asksForSecret(wording)) this.memory.secretPrompts.push(id);
  }

  /** Takes an answer that the person is sending. Returns it as its record shows it. */
  answered(id: string, text: string, isSecret = this.isSecret(id)): string {
    const { memory } = this;
    if (isSecret !== this.isSecret(id)) {
      const others = (ids: readonly string[]): string[] => ids.filter((each) => each !== id);
      memory.secretPrompts = [...others(memory.secretPrompts), ...(isSecret ? [id] : [])];
      memory.plainPrompts = [...others(memory.plainPrompts), ...(isSecret ? [] : [id])];
    }
    if (isSecret) this.mask.add({ answers: [text] });
    return isSecret ? HIDDEN : text;
  }

  /** Moves the secret answers in a block to the mask. One to a prompt that we never saw is hidden too. */
  takeAnswers(block: JsonObject, isKnownPrompt: (id: string) => boolean): void {
    if (block.frame === 'messages') {
      for (const entry of asList(block.messages))
        if (isObject(entry) && entry.kind === 'intervention_resolved')
          this.#takeRecord(asObject(entry.meta), isKnownPrompt);
    } else if (
      block.type === 'user_answered_intervention' ||
      block.type === 'intervention_answer_submitted'
    ) {
      const data = asObject(block.data);
      const id = asText(data.intervention_id);
      if (this.isSecret(id) || !isKnownPrompt(id))
        for (const field of ['text', 'answer_text']) this.#take(data, field, this.isSecret(id));
    }
  }

  #takeRecord(meta: JsonObject, isKnownPrompt: (id: string) => boolean): void {
    const id = asText(meta.intervention_id);
    const isChoice = /^\[\w\][\w ,]/.test(asText(meta._answer_label));
    const looksSecret =
      !isKnownPrompt(id) &&
      !isChoice &&
      !this.memory.plainPrompts.includes(id) &&
      asksForSecret(`${asText(meta.prompt)}\n${asText(meta.detail)}`);
    if (this.isSecret(id) || looksSecret) this.#take(meta, '_answer_label', true);
  }

  #take(holder: JsonObject, field: string, isSurelySecret: boolean): void {
    if (!holder[field]) return;
    if (isSurelySecret) this.mask.add({ answers: [asText(holder[field])] });
    holder[field] = HIDDEN;
  }
}
