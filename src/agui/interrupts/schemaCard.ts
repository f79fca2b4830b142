/** The card for an interrupt that says what it wants by its `responseSchema`, or by nothing but its words. */
import { t } from '@vscode/l10n';
import type { Field } from '../../conversation/prompts';
import { asksForSecret } from '../../conversation/secretWording';
import { asText, isObject, type JsonObject } from '../../json';
import type { Interrupt } from '../events';
import {
  approveButton,
  argumentsField,
  editedArguments,
  rejectButton,
  type Action,
  type Button,
  type Card,
  type TextBox,
} from './card';
import { Form } from './form';
import { isSecretSchema, optionsOf, propertiesOf, simplified, type Option } from './schema';
import { checkAgainst } from './validation';

const APPROVAL_FLAG =
  /^(is_?)?(approv(e|ed|al)|confirm(ed|ation)?|accept(ed)?|allow(ed)?|proceed|ok(ay)?|yes)$/i;
const APPROVAL_WORD = /approv|confirm|accept|allow|proceed/i;
const TEXT_REASON = /input|question|text|clarif/i;
const SECRET_REASON = /password|secret|credential/i;
const OPEN_QUESTION =
  /^\W*(?:what|which|who|where|when|how|why|(?:please )?(?:enter|provide|type|describe|name|tell|specify|give))\b|何|どの|どれ|どこ|入力|教えて/i;
/** More options than this make a list, not a row of buttons. */
const MAX_BUTTONS = 8;

/** What differs between servers. */
export interface Replies {
  /** Approves an interrupt that has no schema. */
  readonly yes: unknown;
  /** Refuses or dismisses. `flag` names the schema's own "go ahead" property, if it has one. */
  no(flag?: string): unknown;
  text?(typed: string): unknown;
}

export function schemaCard(interrupt: Interrupt, action: Action | undefined, replies: Replies): Card {
  const question = interrupt.message || (action ? undefined : interrupt.reason);
  return { question, action, ...controls(interrupt, action, replies) };
}

export const optionButtons = (options: readonly Option[]): Button[] =>
  options.map(({ value, label }, at) => ({ id: `option:${at}`, label, reply: () => value }));

export const dismissButton = (replies: Replies): Button => ({
  id: 'dismiss',
  label: t('Dismiss'),
  declines: true,
  reply: () => replies.no(),
});

function controls(interrupt: Interrupt, action: Action | undefined, replies: Replies): Card {
  const root = interrupt.responseSchema ?? {};
  const schema = simplified(root, root);
  const properties = propertiesOf(schema, root);
  const options = optionsOf(schema);
  const dismiss = dismissButton(replies);
  const reject = rejectButton(() => replies.no());

  const [flag] = properties.find(([name, { type }]) => type === 'boolean' && APPROVAL_FLAG.test(name)) ?? [];
  if (flag !== undefined) return flagControls(root, flag, action, replies);
  if (schema.type === 'boolean') return { buttons: [approveButton(() => true), reject] };
  if (options.length > 0 && options.length <= MAX_BUTTONS)
    return { buttons: [...optionButtons(options), dismiss] };

  const isFree = schema.type === undefined || schema.type === 'object';
  if (properties.length > 0 || options.length > 0 || (!isFree && schema.type !== 'string')) {
    const form = new Form(root);
    const submit: Button = { id: 'submit', label: t('Submit'), reply: (typed) => form.read(typed) };
    return { fields: form.fields, buttons: [submit, dismiss] };
  }

  const text = textBox(interrupt, schema, replies);
  const { reason, message } = interrupt;
  if (!isFree || TEXT_REASON.test(reason)) return { text, buttons: [dismiss] };
  if (action || APPROVAL_WORD.test(reason)) return { buttons: [approveButton(() => replies.yes), reject] };
  const isOpen = OPEN_QUESTION.test(message ?? '') && !APPROVAL_WORD.test(message ?? '');
  return text.isSecret || isOpen ? { text, buttons: [dismiss] } : yesOrNo(text, replies);
}

/** A property that means "go ahead" becomes the Approve and Reject buttons. */
function flagControls(root: JsonObject, flag: string, action: Action | undefined, replies: Replies): Card {
  const { properties } = simplified(root, root);
  const edited = isObject(properties) && 'editedArgs' in properties ? action : undefined;
  const form = new Form(root, edited ? [flag, 'editedArgs'] : [flag]);
  const approve = approveButton((typed) => {
    const editedArgs = edited && editedArguments(edited, typed);
    return form.read(typed, { [flag]: true, ...(editedArgs && { editedArgs }) });
  });
  return {
    fields: [...form.fields, ...(edited ? [argumentsField(edited)] : [])],
    buttons: [approve, rejectButton(() => replies.no(flag))],
  };
}

function textBox(
  { reason, message, responseSchema }: Interrupt,
  schema: JsonObject,
  replies: Replies,
): TextBox {
  return {
    isSecret: isSecretSchema('', schema) || SECRET_REASON.test(reason) || asksForSecret(asText(message)),
    reply(text) {
      if (schema.type !== 'string') return replies.text?.(text) ?? text;
      checkAgainst(responseSchema ?? {}, text, () => t('Answer'));
      return text;
    },
  };
}

/**
 * Such an agent may want words, or may take any words for yes, "not now" included.
 * So only Approve sends them.
 */
function yesOrNo(text: TextBox, replies: Replies): Card {
  const words: Field = {
    name: 'answer',
    label: t('Answer'),
    type: 'text',
    required: false,
    fold: t('Approve with an answer'),
  };
  const approve = approveButton((typed) =>
    typed(words.name).trim() ? text.reply(typed(words.name)) : replies.yes,
  );
  return { fields: [words], buttons: [approve, rejectButton(() => replies.no())] };
}
