/** AG-UI 1.0's events and messages, and the check that an incoming value is one. */
import * as v from 'valibot';
import { asText, isObject, type JsonObject } from '../json';

const id = v.string();
const text = v.string();
const maybe = v.optional(v.string());
const record = v.custom<JsonObject>(isObject);
const parts = v.union([text, v.array(record)]);
const textRole = v.optional(v.picklist(['assistant', 'user', 'system', 'developer']));
const nullable = <T extends v.GenericSchema>(schema: T) => v.nullish(schema);

const ToolCall = v.looseObject({
  id,
  type: v.optional(v.string()),
  function: v.object({ name: text, arguments: text }),
  encryptedValue: nullable(text),
  metadata: nullable(record),
});

export const Message = v.looseObject({
  id,
  role: text,
  content: v.optional(v.unknown()),
  name: nullable(text),
  toolCalls: nullable(v.array(ToolCall)),
  toolCallId: nullable(text),
  error: nullable(text),
  activityType: nullable(text),
  subagentRunId: nullable(text),
  encryptedValue: nullable(text),
  metadata: nullable(record),
});

export const Interrupt = v.looseObject({
  id,
  reason: text,
  message: nullable(text),
  toolCallId: nullable(text),
  responseSchema: nullable(record),
  expiresAt: nullable(text),
  metadata: nullable(record),
});

const usage = v.optional(v.array(record));
const event = <const Type extends string, Fields extends v.ObjectEntries>(type: Type, fields: Fields) =>
  v.object({ type: v.literal(type), subagentRunId: maybe, metadata: v.optional(record), ...fields });

const SCHEMAS = [
  event('RUN_STARTED', { threadId: id, runId: id }),
  event('RUN_FINISHED', {
    outcome: v.optional(v.object({ type: text, interrupts: nullable(v.array(Interrupt)) })),
    result: v.optional(v.unknown()),
    usage,
  }),
  event('RUN_ERROR', { message: text, code: maybe, usage }),
  event('STEP_STARTED', { stepName: text }),
  event('STEP_FINISHED', { stepName: text }),
  event('TEXT_MESSAGE_START', { messageId: id, role: textRole, name: maybe }),
  event('TEXT_MESSAGE_CONTENT', { messageId: id, delta: text }),
  event('TEXT_MESSAGE_END', { messageId: id }),
  event('TEXT_MESSAGE_CHUNK', { messageId: maybe, role: textRole, name: maybe, delta: maybe }),
  event('TOOL_CALL_START', { toolCallId: id, toolCallName: text, parentMessageId: maybe }),
  event('TOOL_CALL_ARGS', { toolCallId: id, delta: text }),
  event('TOOL_CALL_END', { toolCallId: id }),
  event('TOOL_CALL_CHUNK', { toolCallId: maybe, toolCallName: maybe, parentMessageId: maybe, delta: maybe }),
  event('TOOL_CALL_RESULT', { messageId: id, toolCallId: id, content: parts }),
  event('REASONING_START', { messageId: id }),
  event('REASONING_END', { messageId: id }),
  event('REASONING_MESSAGE_START', { messageId: id }),
  event('REASONING_MESSAGE_CONTENT', { messageId: id, delta: text }),
  event('REASONING_MESSAGE_END', { messageId: id }),
  event('REASONING_MESSAGE_CHUNK', { messageId: maybe, delta: maybe }),
  event('REASONING_ENCRYPTED_VALUE', {
    subtype: v.picklist(['message', 'tool-call']),
    entityId: id,
    encryptedValue: text,
    encryptedValueType: maybe,
  }),
  event('STATE_SNAPSHOT', { snapshot: v.unknown() }),
  event('STATE_DELTA', { delta: v.array(record) }),
  event('MESSAGES_SNAPSHOT', { messages: v.array(Message) }),
  event('ACTIVITY_SNAPSHOT', {
    messageId: id,
    activityType: text,
    content: record,
    replace: v.optional(v.boolean()),
  }),
  event('ACTIVITY_DELTA', { messageId: id, activityType: text, patch: v.array(record) }),
  event('SUBAGENT_STARTED', {
    subagentRunId: id,
    name: text,
    description: maybe,
    parentSubagentRunId: maybe,
  }),
  event('SUBAGENT_FINISHED', {
    subagentRunId: id,
    result: v.optional(v.unknown()),
    outcome: v.optional(v.object({ type: text })),
  }),
  event('SUBAGENT_ERROR', { subagentRunId: id, message: text, code: maybe }),
  event('CUSTOM', { name: text, value: v.optional(v.unknown()), rawEvent: v.optional(v.unknown()) }),
  event('RAW', { event: v.unknown(), source: maybe }),
] as const;

export type AguiEvent = v.InferOutput<(typeof SCHEMAS)[number]>;
export type EventOf<Type extends AguiEvent['type']> = Extract<AguiEvent, { type: Type }>;
export type DeltaEvent = EventOf<'TEXT_MESSAGE_CONTENT' | 'REASONING_MESSAGE_CONTENT' | 'TOOL_CALL_ARGS'>;
export type Message = v.InferOutput<typeof Message>;
export type ToolCall = v.InferOutput<typeof ToolCall>;
export type Interrupt = v.InferOutput<typeof Interrupt>;

export const isDelta = (event: AguiEvent): event is DeltaEvent =>
  event.type === 'TEXT_MESSAGE_CONTENT' ||
  event.type === 'REASONING_MESSAGE_CONTENT' ||
  event.type === 'TOOL_CALL_ARGS';

/** The stream broke a rule of the protocol. */
export class Violation extends Error {}

const BY_TYPE = new Map<unknown, (typeof SCHEMAS)[number]>(
  SCHEMAS.map((schema) => [schema.entries.type.literal, schema]),
);

/** The event without its unknown fields; nothing for an unknown type. Throws a `Violation` for a wrong field. */
export function readEvent(value: JsonObject): AguiEvent | undefined {
  const schema = BY_TYPE.get(value.type);
  if (!schema) return undefined;
  const parsed = v.safeParse(schema, value);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw new Violation(
    `${schema.entries.type.literal}: ${v.getDotPath(issue) ?? ''} must be ${issue.expected ?? 'an object'}`,
  );
}

/** What still counts of a malformed start or end of a run; without it, every other event would be lost too. */
export function bareRunEvent({ type, message }: JsonObject): AguiEvent | undefined {
  if (type === 'RUN_STARTED') return { type, threadId: '', runId: '' };
  if (type === 'RUN_ERROR') return { type, message: asText(message) || type };
  return type === 'RUN_FINISHED' ? { type } : undefined;
}
