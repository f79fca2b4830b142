import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { AnswerOutcome } from '../../chat/connection';
import type { Conversation } from '../../conversation/conversation';
import type { Answer } from '../../conversation/prompts';
import { errorText } from '../../conversation/text';
import { writeJson } from '../../json';
import type { Message } from '../events';
import type { Thread } from '../thread';
import { CANCEL, LEAVE } from './card';
import { hasExpired, type Delivery } from './dialect';
import { dialectOf, questionsOf, type Question } from './pause';
import { expiredText, promptOf, resolve, type Resolution } from './prompt';
import type { Answered } from './resumption';

export const unconfirmedText = (): string => t('No confirmation from the server; it may still have acted.');

/** The answers to a whole pause, as a run carries them. */
export interface Resume extends Omit<Delivery, 'results'> {
  readonly answered: readonly Answered[];
  /** The results that are themselves answers. */
  readonly messages: readonly Message[];
}

interface Held extends Resolution {
  readonly question: Question;
  readonly settle: (wasTaken: boolean) => void;
}

/** Shows a thread's questions as prompts, and holds their answers until the agent has taken them all. */
export class Answers {
  readonly #held = new Map<string, Held>();
  #questions: readonly Question[] = [];

  constructor(private readonly conversation: Conversation) {}

  /** Replaces every prompt with the thread's own. `problem` says why answers to them did not land. */
  ask(thread: Thread, problem?: string): void {
    const { conversation } = this;
    this.#questions = questionsOf(thread);
    for (const id of [...conversation.prompts.keys()]) conversation.apply({ type: 'promptGone', id });
    const doubt = thread.data.pause?.isSent ? unconfirmedText() : undefined;
    for (const question of this.#questions)
      conversation.apply({ type: 'prompt', prompt: promptOf(question, problem ?? doubt) });
    this.#release(false);
  }

  /** The agent has taken the answers. */
  accepted(): void {
    this.#release(true);
  }

  take(id: string, answer: Answer): AnswerOutcome | { readonly type: 'left' } {
    try {
      const question = this.#questions.find((each) => each.id === id);
      if (!question) throw new Error(t('That prompt is no longer waiting for an answer.'));
      const resolution = resolve(question, answer);
      if (resolution.reply === LEAVE) return { type: 'left' };
      this.conversation.mask.add({ answers: resolution.secrets });
      const taken = new Promise<boolean>((settle) => this.#held.set(id, { ...resolution, question, settle }));
      this.conversation.apply({ type: 'promptGone', id });
      return { type: 'held', taken };
    } catch (error) {
      const problem = errorText(error);
      this.conversation.changePrompt(id, { problem });
      return { type: 'refused', problem };
    }
  }

  /** An answer can expire while it waits for the others. */
  reopenExpired(): void {
    for (const [id, { question, declines, settle }] of this.#held) {
      if (declines || !hasExpired(question.interrupt)) continue;
      this.#held.delete(id);
      this.conversation.apply({ type: 'prompt', prompt: { ...promptOf(question), problem: expiredText() } });
      settle(false);
    }
  }

  /** Nothing, until every question has its answer. */
  resume({ data: { pause } }: Thread): Resume | undefined {
    const held = this.#questions.flatMap(({ id }) => this.#held.get(id) ?? []);
    if (!pause || held.length < this.#questions.length) return undefined;
    const { results, ...delivery } = dialectOf(pause).deliver(
      pause.interrupts.map((interrupt) => ({
        interrupt,
        replies: held.filter(({ question }) => question.interrupt === interrupt).map(({ reply }) => reply),
      })),
    );
    const answered = held.map((each) => ({ ...each, result: resultOf(each) }));
    const messages = answered.flatMap(
      ({ question, result }) => (results?.has(question.interrupt.id) && result) || [],
    );
    return { ...delivery, answered, messages };
  }

  #release(wasTaken: boolean): void {
    for (const { settle } of this.#held.values()) settle(wasTaken);
    this.#held.clear();
  }
}

/** What the history says of a call if the agent reports nothing: the answer, where the interrupt is the call itself. */
function resultOf({ question: { interrupt, card }, reply, declines }: Held): Message | undefined {
  const message = (toolCallId: string, content: string): Message => ({
    id: randomUUID(),
    role: 'tool',
    toolCallId,
    content,
  });
  if (interrupt.id === interrupt.toolCallId)
    return message(interrupt.id, writeJson(reply === CANCEL ? { status: 'cancelled' } : reply));
  const callId = declines ? card.action?.callId : undefined;
  return callId === undefined ? undefined : message(callId, 'The user rejected this tool call.');
}
