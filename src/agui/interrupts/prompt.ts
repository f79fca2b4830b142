/** From a question to the prompt that shows it, and from the person's answer to its reply. */
import { t } from '@vscode/l10n';
import { isFieldSecret, shownValue, valueLabel } from '../../conversation/answerDraft';
import { HIDDEN } from '../../conversation/mask';
import type { Answer, Prompt } from '../../conversation/prompts';
import { valueText } from '../../conversation/rowText';
import { leaveButton, REASON, type Button } from './card';
import { expiryOf, hasExpired } from './dialect';
import type { Question } from './pause';

/** An answer, ready to send and to record. */
export interface Resolution {
  readonly reply: unknown;
  /** How the transcript tells it. */
  readonly shown: string;
  /** The action that the question is about must not run. */
  readonly declines: boolean;
  readonly secrets: readonly string[];
}

export const expiredText = (): string => t('This prompt has expired; it can only be dismissed.');

/** A prompt that the agent may never take an answer to needs a way out that asks nothing of it. */
function buttonsOf({ card: { buttons }, interrupt }: Question, hasFailed: boolean): readonly Button[] {
  const canDecline = buttons.some(({ declines }) => declines);
  const mayStick = hasFailed || (!canDecline && (expiryOf(interrupt) !== undefined || buttons.length < 2));
  return mayStick && !buttons.some(({ id }) => id === 'leave') ? [...buttons, leaveButton()] : buttons;
}

export function promptOf(question: Question, problem?: string): Prompt {
  const { id, text, interrupt, card } = question;
  const { action } = card;
  const name = action && !text.includes(action.name) ? action.name : undefined;
  const args = action && !/^\s*(?:\{\s*\})?\s*$/.test(action.args) ? valueText(action.args) : undefined;
  return {
    id,
    question: text,
    detail: [name, card.detail].filter(Boolean).join('\n') || undefined,
    args,
    choices: buttonsOf(question, problem !== undefined).map(({ id, label, declines }) => ({
      id,
      label,
      declines,
    })),
    input: card.text && (card.text.isSecret ? 'secret' : 'text'),
    inputFold: card.text?.fold,
    fields: card.fields,
    expiresAt: expiryOf(interrupt),
    problem,
  };
}

/** Throws what is wrong with the answer. */
export function resolve(question: Question, answer: Answer): Resolution {
  const { text: box, fields = [] } = question.card;
  const button =
    'choice' in answer ? buttonsOf(question, true).find(({ id }) => id === answer.choice) : undefined;
  if (!button?.declines && hasExpired(question.interrupt)) throw new Error(expiredText());
  if ('text' in answer && box) {
    const { text, secret = box.isSecret } = answer;
    const declines = box.skipsAction === true;
    return { reply: box.reply(text), shown: secret ? HIDDEN : text, declines, secrets: secret ? [text] : [] };
  }
  if ('text' in answer || !button) throw new Error(t('The prompt does not offer that answer.'));

  const declines = button.declines === true;
  const typed = new Map(fields.map((field) => [field.name, shownValue(field, answer)]));
  // A refusal reads no field but its reason, so nothing typed elsewhere can block it.
  const sent = fields
    .map((field) => ({ field, value: shownValue(field, answer), isSecret: isFieldSecret(field, answer) }))
    .filter(({ field, value }) => (field.name === REASON) === declines && value !== '')
    .filter(({ field, value }) => field.fold === undefined || value !== field.initial);
  const words = sent.map(
    ({ field, value, isSecret }) => `${field.label}: ${isSecret ? HIDDEN : valueLabel(field, value)}`,
  );
  const verbs: Record<string, string> = {
    approve: t('Approved'),
    reject: t('Rejected'),
    dismiss: t('Dismissed'),
    submit: '',
  };
  return {
    reply: button.reply((name) => typed.get(name) ?? ''),
    shown: [verbs[button.id] ?? button.label, ...words].filter(Boolean).join(', ') || t('Answered'),
    declines,
    secrets: sent.flatMap(({ value, isSecret }) => (isSecret ? [value, value.normalize('NFKC')] : [])),
  };
}
