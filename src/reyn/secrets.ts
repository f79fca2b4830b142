import type { Memory } from '../chat/connection';
import { Mask, Pieces, type FieldRole } from '../conversation/mask';
import { HIDDEN_ANSWER } from '../conversation/prompts';
import { asList, asObject, asText, isObject, type JsonObject } from '../json';

const ASKS_FOR_SECRET =
  /pass(?:word|phrase|code)|secret|credential|\btoken\b|(?:api|access|private|license)[ -]?key|_(?:key|token)\b|シークレット|パスワード|トークン|環境変数 .+ の値/i;
/** The words that make Reyn itself treat a field of an MCP form as sensitive. */
const SENSITIVE_FIELD = /password|token|key|secret|credential/i;
const STRUCTURE =
  /^(frame|type|kind|status|tool|component|id|hotkey|client_ref|next_cursor|args_hash|attached_name|agent|agent_names|session_tree|model\w*)$|_(id|kind)$/;

function fieldRole(name: string): FieldRole {
  if (name === 'result' || name === '_result') return 'result';
  if (name === 'args') return 'payload';
  return STRUCTURE.test(name) ? 'structure' : undefined;
}

export function asksForSecret(kind: string, wording: string): boolean {
  return (
    kind.includes('secret') ||
    ASKS_FOR_SECRET.test(wording) ||
    (kind.startsWith('mcp_elicitation') && SENSITIVE_FIELD.test(wording))
  );
}

/** A masked block with its prompts as they came, since a pending prompt must show all that it grants. */
export function withPrompts(masked: JsonObject, received: JsonObject): JsonObject {
  if (received.frame === 'display' && /^(intervention|status)$/.test(asText(received.kind)))
    return asObject(received.meta).intervention_id ? received : masked;
  const field = received.frame === 'state' ? 'snapshot' : 'delta';
  const head = asObject(received[field]).pending_intervention_head;
  return head
    ? { ...masked, [field]: { ...asObject(masked[field]), pending_intervention_head: head } }
    : masked;
}

/** The server repeats answers in events and history. This removes the secret ones as they come in. */
export class Secrets {
  /** A tool's result or a reply can repeat an answer under no id at all. */
  readonly mask = new Mask(fieldRole);
  #pieces = new Pieces(this.mask);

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

  /** The block as it may be kept. The answer to a prompt that we never saw counts as secret. */
  redacted(block: JsonObject, isKnownPrompt: (id: string) => boolean): JsonObject {
    if (block.frame === 'messages') {
      for (const entry of asList(block.messages))
        if (isObject(entry) && entry.kind === 'intervention_resolved')
          this.#redactRecord(asObject(entry.meta), isKnownPrompt);
    } else if (
      block.type === 'user_answered_intervention' ||
      block.type === 'intervention_answer_submitted'
    ) {
      const data = asObject(block.data);
      const id = asText(data.intervention_id);
      if (this.isSecret(id) || !isKnownPrompt(id))
        for (const field of ['text', 'answer_text']) this.#hide(data, field, this.isSecret(id));
    }
    return this.mask.isEmpty ? block : this.#masked(block);
  }

  #masked(block: JsonObject): JsonObject {
    const masked = asObject(this.mask.value(block));
    const data = asObject(masked.data);
    // What a round still holds back comes with its whole text.
    if (block.type === 'turn_settled') this.#pieces = new Pieces(this.mask);
    else if (block.type === 'agent_delta')
      data.text = this.#pieces.next(asText([data.chain_id, data.round_index]), asText(data.text));
    return masked;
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
    if (isSurelySecret) this.mask.add(asText(holder[field]));
    holder[field] = HIDDEN_ANSWER;
  }
}
