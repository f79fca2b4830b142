import * as v from 'valibot';
import { AnswerDraft, FORM_ENTRIES } from './saved';

const id = v.string();
const text = v.string();

/** An intent names the chat that the page showed, so it can never act on another. */
const schema = v.object({
  chat: v.nullable(v.string()),
  intent: v.variant('type', [
    v.object({
      type: v.picklist([
        'ready',
        'connect',
        'demo',
        'startServer',
        'retry',
        'enterToken',
        'stop',
        'dismissHint',
        'focused',
      ]),
    }),
    v.object({
      type: v.picklist(['draft', 'run', 'copy', 'find', 'completeFile', 'attachFile', 'openLink']),
      text,
    }),
    v.object({ type: v.literal('send'), text, mode: v.picklist(['typed', 'message', 'forward', 'shell']) }),
    v.object({
      type: v.literal('answer'),
      id,
      answer: v.union([
        v.strictObject({ choice: id, ...FORM_ENTRIES }),
        v.strictObject({ text, secret: v.optional(v.boolean()) }),
      ]),
      takeControl: v.boolean(),
    }),
    v.object({ type: v.literal('answerDraft'), id, draft: AnswerDraft }),
    v.object({ type: v.literal('queued'), id, action: v.picklist(['cancel', 'resend', 'edit', 'discard']) }),
    v.object({ type: v.picklist(['detach', 'showAttachment', 'copyRow', 'showRow', 'showDiff']), id }),
    v.object({
      type: v.literal('attachImage'),
      name: text,
      mediaType: v.pipe(text, v.regex(/^image\/[\w.+-]+$/)),
      data: text,
    }),
    v.object({ type: v.literal('fold'), id, expanded: v.boolean() }),
    // The reader is at this row, or follows the end.
    v.object({ type: v.literal('anchor'), id: v.nullable(id), wantsOlder: v.boolean() }),
    v.object({ type: v.literal('jump'), to: v.picklist(['first', 'last']) }),
    v.object({ type: v.literal('findStep'), older: v.boolean() }),
    v.object({
      type: v.literal('code'),
      action: v.picklist(['insert', 'newFile', 'terminal']),
      text,
      language: text,
    }),
    v.object({ type: v.literal('checkPaths'), paths: v.array(text) }),
    v.object({ type: v.literal('openFile'), path: text, line: v.optional(v.pipe(v.number(), v.integer())) }),
    v.object({ type: v.literal('openArtifact'), id, index: v.number() }),
  ]),
});

/** Gives each name of a picklist its own member of the union, so that a switch can exhaust them. */
type OneTypeEach<Group> = Group extends { type: infer Type }
  ? Type extends string
    ? Readonly<Omit<Group, 'type'> & { type: Type }>
    : never
  : never;

export type Intent = OneTypeEach<v.InferOutput<typeof schema>['intent']>;

export interface PageMessage {
  readonly chat: string | null;
  readonly intent: Intent;
}

/** The page's message, if it is one. */
export function readPageMessage(message: unknown): PageMessage | undefined {
  const parsed = v.safeParse(schema, message);
  return parsed.success ? parsed.output : undefined;
}
