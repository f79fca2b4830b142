/** What a person is asked about an interrupt, and what each of their answers sends. */
import { t } from '@vscode/l10n';
import { isDeepStrictEqual } from 'node:util';
import type { Choice, Field } from '../../conversation/prompts';
import { isObject, parseJson, writeJson, type JsonObject } from '../../json';
import type { CallEntry } from '../thread';
import { checkAgainst } from './validation';

/** The reply that leaves an interrupt unanswered: the status `cancelled`. */
export const CANCEL = Symbol('cancel');
/** The reply that drops the whole pause here, and sends nothing. */
export const LEAVE = Symbol('leave');

/** Gives what a field shows. */
export type Typed = (name: string) => string;

/** The call that a card is about. `args` is JSON text. */
export interface Action {
  readonly name: string;
  readonly args: string;
  readonly callId?: string;
}

export interface Button extends Choice {
  /** Throws what is wrong with the form. */
  reply(typed: Typed): unknown;
}

export interface TextBox {
  readonly isSecret: boolean;
  /** The label of the fold that it stands in. */
  readonly fold?: string;
  /** The text takes the place of the action, which does not run. */
  readonly skipsAction?: boolean;
  /** Throws what is wrong with the text. */
  reply(text: string): unknown;
}

export interface Card {
  /** Without one, the card asks whether to run its action. */
  readonly question?: string;
  readonly detail?: string;
  readonly action?: Action;
  readonly buttons: readonly Button[];
  readonly fields?: readonly Field[];
  readonly text?: TextBox;
}

export const actionOf = (entry: CallEntry | undefined): Action | undefined =>
  entry && { name: entry.call.function.name, args: entry.call.function.arguments, callId: entry.call.id };

export const approveButton = (reply: Button['reply']): Button => ({
  id: 'approve',
  label: t('Approve'),
  reply,
});

export const rejectButton = (reply: Button['reply']): Button => ({
  id: 'reject',
  label: t('Reject'),
  declines: true,
  reply,
});

export const leaveButton = (): Button => ({
  id: 'leave',
  label: t('Leave unanswered'),
  declines: true,
  reply: () => LEAVE,
});

export const REASON = 'reason for rejecting';
const ARGUMENTS = 'editedArgs';

export function argumentsField({ args }: Action): Field {
  const parsed = parseJson(args);
  return {
    name: ARGUMENTS,
    label: t('Arguments'),
    type: 'json',
    required: false,
    initial: parsed === undefined ? args : writeJson(parsed, 2),
    fold: t('Edit arguments'),
    editsArgs: true,
  };
}

/** The arguments that were typed, unless they are the call's own. */
export function editedArguments(
  action: Action,
  typed: Typed,
  schema: JsonObject = {},
): JsonObject | undefined {
  const field = argumentsField(action);
  const edited = parseJson(typed(ARGUMENTS));
  if (typed(ARGUMENTS) === field.initial) return undefined;
  if (!isObject(edited)) throw new Error(t('{0} must be a JSON object.', field.label));
  checkAgainst(schema, edited, (path) => [field.label, ...path].join(': '));
  return isDeepStrictEqual(edited, parseJson(action.args)) ? undefined : edited;
}

export interface Approval {
  readonly question?: string;
  readonly action: Action | undefined;
  /** The schema of the arguments, if the agent takes edited ones. */
  readonly edits?: JsonObject;
  readonly takesReason?: boolean;
  approve(edited: JsonObject | undefined): unknown;
  reject(reason: string | undefined): unknown;
}

/** The card that every framework's tool approval gets: the action once, Approve and Reject. */
export function approvalCard(approval: Approval): Card {
  const { question, action, edits, takesReason } = approval;
  const reason: Field = {
    name: REASON,
    label: t('Reason'),
    type: 'text',
    required: false,
    fold: t('Say why you reject'),
  };
  return {
    question,
    action,
    fields: [...(action && edits ? [argumentsField(action)] : []), ...(takesReason ? [reason] : [])],
    buttons: [
      approveButton((typed) => approval.approve(action && edits && editedArguments(action, typed, edits))),
      rejectButton((typed) => approval.reject(typed(REASON).trim() || undefined)),
    ],
  };
}
