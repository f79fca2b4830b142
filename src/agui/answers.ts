import { t } from '@vscode/l10n';
import type { Conversation } from '../conversation/conversation';
import { isExpired, type Answer, type Prompt } from '../conversation/prompts';
import { errorText } from '../conversation/text';
import { expiredText, questionOf, type Resolution, type Resume } from './interrupts';
import type { Thread } from './thread';

/** Shows a thread's interrupts as prompts, and holds their answers until the agent has taken them all. */
export class Answers {
  readonly held = new Map<string, Resolution & { readonly answer: Answer; readonly prompt: Prompt }>();

  constructor(private readonly conversation: Conversation) {}

  /** Replaces every prompt with the thread's own. */
  ask(thread: Thread): void {
    const { conversation } = this;
    this.held.clear();
    for (const id of [...conversation.prompts.keys()]) conversation.apply({ type: 'promptGone', id });
    for (const interrupt of thread.data.interrupts)
      conversation.apply({ type: 'prompt', prompt: questionOf(interrupt, thread).prompt });
  }

  /** Returns whether the answer was good; if not, its prompt says why. */
  take(thread: Thread, id: string, answer: Answer): boolean {
    try {
      const interrupt = thread.data.interrupts.find((each) => each.id === id);
      if (!interrupt) throw new Error(t('That prompt is no longer waiting for an answer.'));
      const question = questionOf(interrupt, thread);
      const resolution = question.resolve(answer);
      this.conversation.mask.add({ answers: resolution.secrets });
      this.held.set(id, { ...resolution, answer, prompt: question.prompt });
      this.conversation.apply({ type: 'promptGone', id });
      return true;
    } catch (error) {
      this.conversation.changePrompt(id, { problem: errorText(error) });
      return false;
    }
  }

  /** The entries of a resume, in the agent's order. */
  entries({ data }: Thread): Resume[] {
    const ids = new Set(data.interrupts.map(({ id }) => id));
    return [...ids].flatMap((id) => this.held.get(id)?.resume ?? []);
  }

  /** An answer can expire while it waits for the others. */
  reopenExpired(): void {
    for (const [id, { prompt, resume }] of this.held)
      if (resume.status === 'resolved' && isExpired(prompt)) this.#reopen(id, expiredText());
  }

  reopenAll(problem: string): void {
    for (const id of this.held.keys()) this.#reopen(id, problem);
  }

  #reopen(id: string, problem: string): void {
    const held = this.held.get(id);
    if (!held) return;
    this.held.delete(id);
    this.conversation.apply({ type: 'prompt', prompt: { ...refilled(held.prompt, held.answer), problem } });
  }
}

/** The prompt with what was typed into it, secrets apart. */
function refilled(prompt: Prompt, answer: Answer): Prompt {
  if ('text' in answer) return prompt.input === 'secret' ? prompt : { ...prompt, suggestions: [answer.text] };
  const typed = new Map(Object.entries(answer.values ?? {}));
  const fields = prompt.fields?.map((field) =>
    field.type === 'secret' ? field : { ...field, initial: typed.get(field.name) ?? field.initial },
  );
  return { ...prompt, fields };
}
