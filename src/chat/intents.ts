import * as v from 'valibot';
import type { PageMessage } from '../messages';

const id = v.string();
const text = v.string();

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
        v.strictObject({ choice: id, values: v.optional(v.record(v.string(), text)) }),
        v.strictObject({ text }),
      ]),
      takeControl: v.boolean(),
    }),
    v.object({ type: v.literal('queued'), id, action: v.picklist(['cancel', 'resend', 'edit', 'discard']) }),
    v.object({ type: v.picklist(['detach', 'showAttachment', 'copyRow', 'showRow', 'showDiff']), id }),
    v.object({
      type: v.literal('attachImage'),
      name: text,
      mediaType: v.pipe(text, v.regex(/^image\/[\w.+-]+$/)),
      data: text,
    }),
    v.object({ type: v.literal('fold'), id, expanded: v.boolean() }),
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

/** The page's message, if it is one. */
export function readPageMessage(message: unknown): PageMessage | undefined {
  const parsed = v.safeParse(schema, message);
  return parsed.success ? parsed.output : undefined;
}
