import { t } from '@vscode/l10n';
import { HIDDEN_ANSWER, isExpired, type Answer, type Choice, type Prompt } from '../conversation/prompts';
import { asObject, asStrings, asText, type JsonObject } from '../json';
import type { Interrupt } from './events';
import { fieldOf, isSecretSchema, propertiesOf, valueOf } from './form';
import type { Thread } from './thread';

/** The reason of an interrupt that came as a `CUSTOM` event, and is answered in `forwardedProps`. */
export const LEGACY_REASON = 'on_interrupt';
const APPROVAL_NAME = /approv|confirm|accept|allow|proceed/i;

export interface Resume {
  readonly interruptId: string;
  readonly status: 'resolved' | 'cancelled';
  readonly payload?: unknown;
}

/** An interrupt as a prompt, with the way to turn an answer into a resume entry. */
export interface Question {
  readonly prompt: Prompt;
  /** Throws what is wrong with the answer. `shown` is for the transcript. */
  resolve(answer: Answer): { resume: Resume; shown: string };
}

export function questionOf(interrupt: Interrupt, thread: Thread): Question {
  const schema = interrupt.responseSchema ?? {};
  const required = asStrings(schema.required);
  const properties = propertiesOf(schema);
  const booleans = properties.filter(([, property]) => property.type === 'boolean').map(([name]) => name);
  const flag =
    booleans.find((name) => APPROVAL_NAME.test(name)) ?? (properties.length === 1 ? booleans[0] : undefined);
  const isFree =
    properties.length === 0 && !schema.enum && (schema.type === undefined || schema.type === 'object');
  const isSingle =
    !isFree &&
    properties.length === 0 &&
    schema.type !== 'boolean' &&
    (schema.type !== 'string' || schema.enum !== undefined);
  const asked: [string, JsonObject][] = isSingle
    ? [[t('Answer'), schema]]
    : properties.filter(([name]) => name !== flag);
  const fields = asked.map(([name, property]) => ({
    property,
    field: fieldOf(name, property, isSingle || required.includes(name)),
  }));

  // With no schema, only the reason hints at the answer wanted; an unclear one gets both kinds.
  const wantsText = /input|question|text|clarif/i.test(interrupt.reason);
  const wantsApproval = !wantsText && (Boolean(interrupt.toolCallId) || APPROVAL_NAME.test(interrupt.reason));
  const approves = flag !== undefined || schema.type === 'boolean' || (isFree && !wantsText);
  const takesText = (schema.type === 'string' && !isSingle) || (isFree && !wantsApproval);
  const choices: Choice[] = [
    ...(approves
      ? [
          { id: 'approve', label: t('Approve') },
          { id: 'reject', label: t('Reject'), declines: true },
        ]
      : []),
    ...(!approves && fields.length > 0 ? [{ id: 'submit', label: t('Submit') }] : []),
    { id: 'dismiss', label: t('Dismiss'), declines: true },
  ];
  const call = callOf(interrupt, thread);
  const prompt: Prompt = {
    id: interrupt.id,
    question: interrupt.message || (call ? t('Run {0}?', call.name) : interrupt.reason),
    detail: call ? `${call.name} ${call.args}` : asText(interrupt.metadata) || undefined,
    choices,
    input: takesText ? (isSecretSchema('', schema) ? 'secret' : 'text') : undefined,
    fields: fields.map(({ field }) => field),
    expiresAt: Date.parse(interrupt.expiresAt ?? '') || undefined,
  };

  const resolve = (answer: Answer): { resume: Resume; shown: string } => {
    const resolved = (payload: unknown, shown: string): { resume: Resume; shown: string } => ({
      resume: { interruptId: interrupt.id, status: 'resolved', payload },
      shown,
    });
    if ('choice' in answer && answer.choice === 'dismiss')
      return { resume: { interruptId: interrupt.id, status: 'cancelled' }, shown: t('Dismissed') };
    if (isExpired(prompt)) throw new Error(t('This prompt has expired; it can only be dismissed.'));
    if ('text' in answer)
      return resolved(answer.text, prompt.input === 'secret' ? HIDDEN_ANSWER : answer.text);

    const approved = answer.choice === 'approve';
    const typed = new Map(Object.entries(answer.values ?? {}));
    const filled = fields.flatMap(({ field, property }) => {
      const value = valueOf(
        { ...field, required: field.required && answer.choice !== 'reject' },
        property,
        typed.get(field.name) ?? '',
      );
      return value === undefined ? [] : { field, value };
    });
    const words = filled.map(
      ({ field, value }) => `${field.label}: ${field.type === 'secret' ? HIDDEN_ANSWER : asText(value)}`,
    );
    const shown = [...(approves ? [approved ? t('Approved') : t('Rejected')] : []), ...words].join(', ');
    if (schema.type === 'boolean' || isSingle) return resolved(isSingle ? filled[0]?.value : approved, shown);
    const values = Object.fromEntries(filled.map(({ field, value }) => [field.name, value]));
    return resolved(approves ? { [flag ?? 'approved']: approved, ...values } : values, shown);
  };
  return { prompt, resolve };
}

/** Mastra asks about a call that it has not streamed yet, and describes it in the metadata. */
function callOf(
  { toolCallId, metadata }: Interrupt,
  thread: Thread,
): { name: string; args: string } | undefined {
  const entry = thread.call(toolCallId);
  if (entry) return { name: entry.call.function.name, args: entry.call.function.arguments };
  const { toolName, args } = asObject(metadata?.mastra);
  return toolName ? { name: asText(toolName), args: asText(args) } : undefined;
}
