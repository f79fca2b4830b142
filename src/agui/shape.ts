import { t } from '@vscode/l10n';
import type { Field, Prompt } from '../conversation/prompts';
import { asStrings, type JsonObject } from '../json';
import type { Interrupt } from './events';
import { fieldOf, hasOptions, isSecretSchema, propertiesOf, simplified } from './form';

const APPROVAL_FLAG = /^(is_?)?(approv(e|ed|al)|confirm(ed|ation)?|accept(ed)?|allow(ed)?|proceed)$/i;
/** "Approve" must not set a flag that means the opposite. */
const REFUSAL_FLAG = /^(is_?)?(dis|no|don_?t)|reject|den[yi]|declin|refus|cancel|abort|skip|stop|block/i;
const APPROVAL_REASON = /approv|confirm|accept|allow|proceed/i;
const TEXT_REASON = /input|question|text|clarif/i;

/** The kind of answer that an interrupt wants. */
export interface Shape {
  readonly approves: boolean;
  readonly input?: Prompt['input'];
  readonly fields: readonly { readonly field: Field; readonly schema: JsonObject }[];
  /** What a button sends. */
  payload(approved: boolean, values: JsonObject): unknown;
}

export function shapeOf({ responseSchema, reason, toolCallId }: Interrupt): Shape {
  const root = responseSchema ?? {};
  const schema = simplified(root, root);
  const properties = propertiesOf(schema, root);
  if (properties.length > 0) return formShape(properties, asStrings(schema.required));
  if (schema.type === 'boolean') return { approves: true, fields: [], payload: (approved) => approved };

  const input = isSecretSchema(reason, schema) ? 'secret' : 'text';
  const isFree = schema.type === undefined || schema.type === 'object';
  if (hasOptions(schema) || (!isFree && schema.type !== 'string')) {
    const field = fieldOf(t('Answer'), schema, true);
    return { approves: false, fields: [{ field, schema }], payload: (_, values) => values[field.name] };
  }
  // With no schema, only the reason hints at the answer wanted; an unclear one gets both kinds.
  const wantsText = !isFree || TEXT_REASON.test(reason);
  const wantsApproval = !wantsText && (Boolean(toolCallId) || APPROVAL_REASON.test(reason));
  return {
    approves: !wantsText,
    input: wantsApproval ? undefined : input,
    fields: [],
    payload: (approved) => ({ approved }),
  };
}

/** A flag that means "go ahead" becomes the Approve and Reject buttons. */
function formShape(properties: readonly [string, JsonObject][], required: readonly string[]): Shape {
  const isAlone = properties.length === 1;
  const [flag] =
    properties.find(
      ([name, { type }]) =>
        type === 'boolean' && (isAlone ? !REFUSAL_FLAG.test(name) : APPROVAL_FLAG.test(name)),
    ) ?? [];
  return {
    approves: flag !== undefined,
    fields: properties
      .filter(([name]) => name !== flag)
      .map(([name, schema]) => ({ field: fieldOf(name, schema, required.includes(name)), schema })),
    payload: (approved, values) => (flag === undefined ? values : { [flag]: approved, ...values }),
  };
}
