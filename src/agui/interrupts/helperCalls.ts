/** Calls that a framework makes up, only to ask about another call. The prompt stands for them, so they get no row. */
import { asObject, parseJson } from '../../json';
import type { Message, ToolCall } from '../events';
import type { Thread } from '../thread';

export const ADK_CONFIRMATION = 'adk_request_confirmation';
const AGENT_FRAMEWORK_CONFIRMATION = 'confirm_changes';

export const mayBeHelperCall = (name: string): boolean =>
  name === ADK_CONFIRMATION || name === AGENT_FRAMEWORK_CONFIRMATION;

/** Apps also offer a tool of their own under Agent Framework's name, with other arguments. */
export const isHelperCall = ({ function: { name, arguments: args } }: ToolCall): boolean =>
  name === ADK_CONFIRMATION ||
  (name === AGENT_FRAMEWORK_CONFIRMATION && 'function_call_id' in asObject(parseJson(args)));

/**
 * The history as these frameworks need it back. Agent Framework would tell the model that its own
 * helper call was skipped, so that stays out. ADK acts on only the last answer when its open
 * confirmations stand in separate messages, so they go together in the last of them.
 */
export function withHelperCallsInPlace(messages: readonly Message[], thread: Thread): Message[] {
  const open = thread.unanswered().filter(({ call }) => isHelperCall(call));
  const moved = new Set(open.map(({ call }) => call));
  const gathered = open.filter(({ call }) => call.function.name === ADK_CONFIRMATION);
  return messages.flatMap((message) => {
    if (!message.toolCalls?.some((call) => moved.has(call))) return message;
    const toolCalls = message.toolCalls.filter((call) => !moved.has(call));
    if (message.id === gathered.at(-1)?.message.id) toolCalls.push(...gathered.map(({ call }) => call));
    if (toolCalls.length > 0) return { ...message, toolCalls };
    return message.content ? { ...message, toolCalls: undefined } : [];
  });
}
