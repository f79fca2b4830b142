import { randomUUID } from 'node:crypto';
import type { Queued } from '../conversation/queue';
import { parseJson } from '../json';
import type { Message, ToolCall } from './events';
import { LEGACY_REASON, type Resume } from './interrupts';
import { NO_RESULT, type Thread } from './thread';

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
  const interrupted = thread.interruptedCalls();
  for (const { call, message } of thread.unanswered()) {
    if (interrupted.has(call.id)) continue;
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
export function runRequest(thread: Thread, input: Message | undefined, answers: readonly Resume[]): object {
  const { data } = thread;
  const history = data.messages
    .filter(({ role }) => role !== 'activity')
    .map((message) => withWholeArguments(message, thread));
  const isLegacy = data.interrupts.some(({ reason }) => reason === LEGACY_REASON);
  return {
    threadId: data.id,
    runId: randomUUID(),
    protocolVersion: '1.0',
    state: data.state,
    messages: input ? [...history, input] : history,
    tools: [],
    context: [],
    forwardedProps: isLegacy ? { command: { resume: answers[0]?.payload ?? false } } : {},
    resume: answers.length > 0 && !isLegacy ? answers : undefined,
  };
}
