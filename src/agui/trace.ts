import type { Frame } from '../conversation/frames';
import { asText } from '../json';
import type { AguiEvent } from './events';
import { subjectId } from './order';

const LABELS = new Map<string, string>([
  ['TOOL_CALL_START', 'call'],
  ['TOOL_CALL_ARGS', 'args'],
  ['TOOL_CALL_END', 'end'],
  ['TOOL_CALL_RESULT', 'result'],
  ['TEXT_MESSAGE_CONTENT', 'text'],
  ['REASONING_MESSAGE_CONTENT', 'reasoning'],
  ['STATE_SNAPSHOT', 'state'],
  ['STATE_DELTA', 'state'],
]);

/** An event as a line of the arrival-order view, tagged with its call or message. */
export function traceOf(event: AguiEvent): Frame {
  const id = subjectId(event);
  const label = LABELS.get(event.type) ?? event.type.toLowerCase().replaceAll('_', ' ');
  return { type: 'trace', label, tag: id.length > 14 ? `…${id.slice(-10)}` : id, text: payload(event) };
}

function payload(event: AguiEvent): string {
  if ('delta' in event)
    return 'toolCallName' in event
      ? `${event.toolCallName ?? ''} ${event.delta ?? ''}`.trim()
      : asText(event.delta);
  if (event.type === 'STATE_SNAPSHOT') return JSON.stringify(event.snapshot);
  if (event.type === 'MESSAGES_SNAPSHOT') return String(event.messages.length);
  if (event.type === 'TOOL_CALL_START') return event.toolCallName;
  if (event.type === 'TOOL_CALL_RESULT') return asText(event.content);
  const rest = JSON.stringify({
    ...event,
    type: undefined,
    messageId: undefined,
    toolCallId: undefined,
    metadata: undefined,
  });
  return rest === '{}' ? '' : rest;
}
