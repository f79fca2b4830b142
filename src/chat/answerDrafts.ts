import { typedText, withoutSecrets, type AnswerDraft } from '../conversation/answerDraft';
import type { Conversation } from '../conversation/conversation';
import type { Frame } from '../conversation/frames';
import type { SavedChat } from './saved';

interface Kept {
  readonly draft: AnswerDraft;
  /** The draft as text, for when its prompt is gone. */
  readonly text: string;
  /** The view that typed it. */
  readonly source?: unknown;
}

/** Half-typed answers. Each is kept until the agent takes it, or returns to the composer when its prompt goes. */
export class AnswerDrafts {
  readonly #kept: Map<string, Kept>;
  /** Prompts whose answer is on its way. They may be gone for now, and come back. */
  readonly #sending = new Set<string>();

  constructor(
    private readonly conversation: Conversation,
    saved: SavedChat['answers'],
    private readonly giveBack: (text: string) => void,
  ) {
    this.#kept = new Map(saved.map(({ id, draft, text }) => [id, { draft, text }]));
    conversation.onFrame((frame) => this.#onFrame(frame));
  }

  get saved(): SavedChat['answers'] {
    return [...this.#kept].map(([id, { draft, text }]) => ({ id, draft, text }));
  }

  get(id: string): Kept | undefined {
    return this.#kept.get(id);
  }

  set(id: string, draft: AnswerDraft, source?: unknown): void {
    const prompt = this.conversation.prompts.get(id);
    if (prompt)
      this.#kept.set(id, { draft: withoutSecrets(prompt, draft), text: typedText(prompt, draft), source });
  }

  sending(id: string): void {
    this.#sending.add(id);
  }

  settle(id: string, wasTaken: boolean): void {
    this.#sending.delete(id);
    if (wasTaken) this.#kept.delete(id);
    else this.#returnIfGone(id);
  }

  #onFrame(frame: Frame): void {
    if (frame.type === 'promptGone') {
      this.#returnIfGone(frame.id);
    } else if (frame.type === 'prompt') {
      // A prompt can turn out to ask for a secret after it has first been shown.
      const kept = this.#kept.get(frame.prompt.id);
      if (kept) this.set(frame.prompt.id, kept.draft, kept.source);
    } else if (frame.type === 'status' && frame.patch.link === 'connected') {
      // A prompt may have ended while the window was closed.
      for (const id of this.#kept.keys()) this.#returnIfGone(id);
    }
  }

  #returnIfGone(id: string): void {
    const kept = this.#kept.get(id);
    if (!kept || this.#sending.has(id) || this.conversation.prompts.has(id)) return;
    this.#kept.delete(id);
    if (kept.text) this.giveBack(kept.text);
  }
}
