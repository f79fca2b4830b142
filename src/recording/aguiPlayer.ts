import { t } from '@vscode/l10n';
import * as v from 'valibot';
import { Drawing } from '../agui/drawing';
import { Message } from '../agui/events';
import { questionsOf, type Question } from '../agui/interrupts/pause';
import type { Answered } from '../agui/interrupts/resumption';
import { Marks } from '../agui/marks';
import { Run } from '../agui/run';
import { newThread, Thread } from '../agui/thread';
import type { Conversation } from '../conversation/conversation';
import { asList, asObject, isObject, type JsonObject } from '../json';
import type { Entry } from './read';

/** Plays recorded AG-UI runs, with their requests where the recording has them. */
export class AguiPlayer {
  readonly #thread = new Thread(newThread());
  readonly #drawing: Drawing;
  #run: Run | undefined;

  constructor(private readonly conversation: Conversation) {
    this.#drawing = new Drawing(conversation);
  }

  /** Returns the agent's last state. */
  play(entries: readonly Entry[]): unknown {
    for (const entry of entries) {
      if (entry.type === 'request') this.#begin(entry.body);
      if (entry.type !== 'event') continue;
      const { event } = entry;
      const isNext = this.#run?.hasOutcome && event.type === 'RUN_STARTED';
      const run = this.#run && !isNext ? this.#run : this.#begin(event.input);
      run.feed(event);
    }
    this.#run?.end();
    const thread = this.#thread;
    const marks = new Marks(thread, this.#drawing);
    for (const { text } of questionsOf(thread)) marks.row({ kind: 'answer', text, state: 'waiting' });
    return thread.data.state;
  }

  #begin(input: unknown): Run {
    const [thread, drawing] = [this.#thread, this.#drawing];
    this.#run?.end();
    const questions = questionsOf(thread);
    const isPaused = questions.length > 0;
    if (isObject(input)) this.#takeInput(input);
    else if (!isPaused) drawing.openTurn();
    this.#run = new Run(this.conversation, thread, drawing, true);
    if (isPaused) this.#run.resume(questions.map((question) => answerIn(asObject(input), question)));
    return this.#run;
  }

  #takeInput({ state, messages }: JsonObject): void {
    const [thread, drawing] = [this.#thread, this.#drawing];
    if (state !== undefined) thread.data.state = state;
    for (const message of asList(messages)) {
      if (!v.is(Message, message) || thread.message(message.id)) continue;
      if (message.role === 'tool') {
        thread.addResult(message);
        drawing.result(message, thread.call(message.toolCallId));
        continue;
      }
      const { toolCalls, ...withoutCalls } = message;
      drawing.message(thread.add(withoutCalls));
      for (const call of toolCalls ?? [])
        drawing.call(thread.addCall(call, message.id, message.subagentRunId ?? undefined), 'unknown');
    }
  }
}

/** A payload may hold a secret, so it is not shown. */
function answerIn({ resume }: JsonObject, question: Question): Answered {
  const entry = asList(resume)
    .map(asObject)
    .find(({ interruptId }) => interruptId === question.interrupt.id);
  const declines = entry?.status === 'cancelled';
  return { question, declines, shown: entry && (declines ? t('Dismissed') : t('Answered')) };
}
