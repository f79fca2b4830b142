import { randomUUID } from 'node:crypto';
import type { Queued } from '../conversation/queue';
import { NO_RESULT } from './drawing';
import type { Message } from './events';
import { LEGACY_REASON, type Resume } from './interrupts';
import type { Thread } from './thread';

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
  const interrupted = new Set(thread.data.interrupts.map(({ toolCallId }) => toolCallId));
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

/** The body of a run. Older servers require every one of its fields. */
export function runRequest({ data }: Thread, input: Message | undefined, answers: readonly Resume[]): object {
  const isLegacy = data.interrupts.some(({ reason }) => reason === LEGACY_REASON);
  return {
    threadId: data.id,
    runId: randomUUID(),
    protocolVersion: '1.0',
    state: data.state,
    messages: [...data.messages.filter(({ role }) => role !== 'activity'), ...(input ? [input] : [])],
    tools: [],
    context: [],
    forwardedProps: isLegacy ? { command: { resume: answers[0]?.payload ?? false } } : {},
    resume: answers.length > 0 && !isLegacy ? answers : undefined,
  };
}
