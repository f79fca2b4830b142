import { t } from '@vscode/l10n';
import { HIDDEN } from '../conversation/mask';
import { isExpired, type Answer, type Choice, type Prompt } from '../conversation/prompts';
import { asObject, asText } from '../json';
import type { Interrupt } from './events';
import { valueOf } from './form';
import { shapeOf, type Shape } from './shape';
import type { Thread } from './thread';

/** The reason of an interrupt that came as a `CUSTOM` event, and is answered in `forwardedProps`. */
export const LEGACY_REASON = 'on_interrupt';

export interface Resume {
  readonly interruptId: string;
  readonly status: 'resolved' | 'cancelled';
  readonly payload?: unknown;
}

/** An answer as the transcript records it. */
export interface Answered {
  readonly shown: string;
  /** It refuses the call that the interrupt is about. */
  readonly declines: boolean;
}

export interface Resolution extends Answered {
  readonly resume: Resume;
  readonly secrets: readonly string[];
}

/** An interrupt as a prompt, with the way to turn an answer into a resume entry. */
export interface Question {
  readonly prompt: Prompt;
  /** Throws what is wrong with the answer. */
  resolve(answer: Answer): Resolution;
}

export const expiredText = (): string => t('This prompt has expired; it can only be dismissed.');

export function questionOf(interrupt: Interrupt, thread: Thread): Question {
  const { id: interruptId } = interrupt;
  const shape = shapeOf(interrupt);
  const call = callOf(interrupt, thread);
  const expiresAt = Date.parse(interrupt.expiresAt ?? '');
  const prompt: Prompt = {
    id: interruptId,
    question: interrupt.message || (call ? t('Run {0}?', call.name) : interrupt.reason),
    detail: call ? `${call.name} ${call.args}` : asText(interrupt.metadata) || undefined,
    choices: choicesOf(shape),
    input: shape.input,
    fields: shape.fields.map(({ field }) => field),
    expiresAt: Number.isNaN(expiresAt) ? undefined : expiresAt,
  };
  const resolve = (answer: Answer): Resolution => {
    if ('choice' in answer && answer.choice === 'dismiss')
      return {
        resume: { interruptId, status: 'cancelled' },
        shown: t('Dismissed'),
        declines: true,
        secrets: [],
      };
    if (isExpired(prompt)) throw new Error(expiredText());
    const { payload, ...rest } = 'text' in answer ? readText(shape, answer.text) : readChoice(shape, answer);
    return { resume: { interruptId, status: 'resolved', payload }, ...rest };
  };
  return { prompt, resolve };
}

function choicesOf({ approves, fields }: Shape): Choice[] {
  const dismiss = { id: 'dismiss', label: t('Dismiss'), declines: true };
  if (!approves) return fields.length > 0 ? [{ id: 'submit', label: t('Submit') }, dismiss] : [dismiss];
  return [
    { id: 'approve', label: t('Approve') },
    { id: 'reject', label: t('Reject'), declines: true },
    dismiss,
  ];
}

type Reading = Omit<Resolution, 'resume'> & { readonly payload: unknown };

function readText({ input }: Shape, text: string): Reading {
  const isSecret = input === 'secret';
  return {
    payload: text,
    shown: isSecret ? HIDDEN : text,
    declines: false,
    secrets: isSecret ? [text] : [],
  };
}

function readChoice(shape: Shape, { choice, values = {} }: Extract<Answer, { choice: string }>): Reading {
  const declines = choice === 'reject';
  const typed = new Map(Object.entries(values));
  const filled = shape.fields.flatMap(({ field, schema }) => {
    const required = field.required && !declines;
    const value = valueOf({ ...field, required }, schema, typed.get(field.name) ?? '');
    return value === undefined ? [] : { field, value, isSecret: field.type === 'secret' };
  });
  const words = filled.map(
    ({ field, value, isSecret }) => `${field.label}: ${isSecret ? HIDDEN : asText(value)}`,
  );
  if (shape.approves) words.unshift(declines ? t('Rejected') : t('Approved'));
  return {
    payload: shape.payload(
      !declines,
      Object.fromEntries(filled.map(({ field, value }) => [field.name, value])),
    ),
    shown: words.join(', '),
    declines,
    secrets: filled.flatMap(({ value, isSecret }) => (isSecret ? asText(value) : [])),
  };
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
