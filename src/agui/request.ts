import { randomUUID } from 'node:crypto';
import type { Queued } from '../conversation/queue';
import { parseJson } from '../json';
import type { Message, ToolCall } from './events';
import type { Resume } from './interrupts/answers';
import { isHelperCall, withHelperCallsInPlace } from './interrupts/helperCalls';
import { waitingCalls } from './interrupts/pause';
import { NO_RESULT, type Thread } from './thread';

/** What starts a run. */
export type RunInput =
  { readonly type: 'message'; readonly item: Queued } | { readonly type: 'resume'; readonly resume: Resume };

export function userMessage({ id, text, images = [] }: Queued): Message {
  const media = images.map(({ mediaType, data }) => ({
    type: 'image',
    source: { type: 'data', value: data, mimeType: mediaType },
  }));
  return {
    id,
    role: 'user',
    content: media.length > 0 ? [...(text ? [{ type: 'text', text }] : []), ...media] : text,
  };
}

/** We offer no tools, so a call that the agent left for us gets an error; providers refuse a history without one. */
export function answerLeftoverCalls(thread: Thread): void {
  const waiting = waitingCalls(thread);
  for (const { call, message } of thread.unanswered()) {
    if (waiting.has(call.id) || isHelperCall(call)) continue;
    thread.addResult({
      id: randomUUID(),
      role: 'tool',
      toolCallId: call.id,
      content: NO_RESULT,
      error: NO_RESULT,
      subagentRunId: message.subagentRunId,
    });
  }
}

/** A call that was cut off in its arguments would make providers refuse every later run. */
function withWholeArguments(message: Message, thread: Thread): Message {
  const isCut = ({ id, function: { arguments: args } }: ToolCall): boolean =>
    thread.call(id)?.result?.error === NO_RESULT && parseJson(args) === undefined;
  if (!message.toolCalls?.some(isCut)) return message;
  const toolCalls = message.toolCalls.map((call) =>
    isCut(call) ? { ...call, function: { ...call.function, arguments: '{}' } } : call,
  );
  return { ...message, toolCalls };
}

/** The body of a run. Older servers require every one of its fields. */
export function runRequest(thread: Thread, input: RunInput): object {
  const { data } = thread;
  const history = withHelperCallsInPlace(data.messages, thread)
    .filter(({ role }) => role !== 'activity')
    .map((message) => withWholeArguments(message, thread));
  const {
    messages,
    forwardedProps = {},
    resume,
  }: Omit<Resume, 'answered'> = input.type === 'resume'
    ? input.resume
    : { messages: [userMessage(input.item)] };
  return {
    threadId: data.id,
    runId: randomUUID(),
    protocolVersion: '1.0',
    state: data.state,
    messages: [...history, ...messages],
    tools: [],
    context: [],
    forwardedProps,
    resume,
  };
}
