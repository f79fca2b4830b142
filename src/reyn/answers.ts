import { t } from '@vscode/l10n';
import type { AnswerOutcome, ChatContext } from '../chat/connection';
import type { Answer } from '../conversation/prompts';
import { asText } from '../json';
import type { ReynDecoder } from './decoder';
import type { Link } from './link';
import { delivered, type Outcome, type Poster } from './poster';
import { recordId } from './prompts';

/** Delivers answers by id, and takes the driver's token when the user asks for that. */
export class Answers {
  constructor(
    private readonly context: ChatContext,
    private readonly link: Link,
    private readonly poster: Poster,
    private readonly decoder: ReynDecoder,
  ) {}

  /** A refused seize means that the server has detached this stream; only a new one helps. */
  async seize(): Promise<void> {
    let outcome = await this.poster.seize();
    if (outcome.type === 'refused' && outcome.status === 409 && (await this.link.open()))
      outcome = await this.poster.seize();
    delivered(outcome);
  }

  async answer(id: string, answer: Answer, takeControl: boolean): Promise<AnswerOutcome> {
    const { conversation } = this.context;
    const { prompts, secrets } = this.decoder;
    const [choiceId, text] = 'choice' in answer ? [answer.choice, undefined] : [undefined, answer.text];
    const shown = 'text' in answer ? secrets.answered(id, answer.text, answer.secret) : '';
    conversation.changePrompt(id, { sending: true, problem: undefined, needsControl: false });
    const awaitEcho = this.link.expectEcho();
    let outcome: Outcome;
    try {
      if (takeControl) await this.seize();
      outcome = await this.poster.post({ type: 'TOOL_CALL_RESULT', toolCallId: id, choiceId, text });
      if (outcome.type === 'delivered') awaitEcho();
    } finally {
      conversation.changePrompt(id, { sending: false });
    }

    if (outcome.type === 'delivered' && outcome.body.answered !== false) {
      prompts.answered(id, choiceId, shown);
      return { type: 'taken' };
    }
    const body = outcome.type === 'unconfirmed' ? {} : (outcome.body ?? {});
    const noMatch = body.answered === false && body.error === undefined;
    // A wrong choice gets the same reply as a stale id, so the reply alone retires nothing.
    const isGone = prompts.head === null || (prompts.head === undefined && choiceId === undefined);
    if (noMatch && isGone) prompts.retire(id);
    // The server has moved on from a prompt that this stream still names.
    else if (noMatch && prompts.head === id) awaitEcho();

    if (!conversation.prompts.has(id)) {
      if (outcome.type !== 'unconfirmed')
        throw new Error(t('That prompt is no longer waiting for an answer.'));
      const isRecorded = conversation.tree.get(recordId(id))?.row.subject === shown;
      return { type: isRecorded ? 'taken' : 'gone' };
    }
    const needsControl = /driver/.test(asText(body.error));
    const problem = needsControl
      ? t('Another client is in control, so the answer was not taken.')
      : outcome.type === 'unconfirmed'
        ? t('No confirmation from the server; it may still have acted.')
        : t(
            'The answer was not taken: {0}',
            outcome.type === 'refused' ? outcome.reason : asText(body.reason),
          );
    conversation.changePrompt(id, { needsControl, problem });
    return { type: needsControl ? 'needsControl' : 'refused', problem };
  }
}
