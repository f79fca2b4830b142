/** Builders for AG-UI events. Those that stand for several events return a list. */
export const started = { type: 'RUN_STARTED', threadId: 't', runId: 'r' };

export const finished = (more = {}) => ({ type: 'RUN_FINISHED', threadId: 't', runId: 'r', ...more });

export const run = (...events) => [started, ...events.flat(), finished()];

export const pause = (...interrupts) => finished({ outcome: { type: 'interrupt', interrupts } });

export const text = (messageId, delta, more = {}) => [
  { type: 'TEXT_MESSAGE_START', messageId, ...more },
  { type: 'TEXT_MESSAGE_CONTENT', messageId, delta },
  { type: 'TEXT_MESSAGE_END', messageId },
];

export const thought = (messageId, delta) => [
  { type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning' },
  { type: 'REASONING_MESSAGE_CONTENT', messageId, delta },
  { type: 'REASONING_MESSAGE_END', messageId },
];

export const call = (toolCallId, toolCallName, delta = '{}', more = {}) => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName, ...more },
  { type: 'TOOL_CALL_ARGS', toolCallId, delta },
  { type: 'TOOL_CALL_END', toolCallId },
];

export const result = (toolCallId, content, more = {}) => ({
  type: 'TOOL_CALL_RESULT',
  messageId: `result-${toolCallId}`,
  toolCallId,
  content,
  ...more,
});

export const state = (snapshot) => ({ type: 'STATE_SNAPSHOT', snapshot });

export const patch = (...delta) => ({ type: 'STATE_DELTA', delta });

export const snapshot = (...messages) => ({ type: 'MESSAGES_SNAPSHOT', messages });

export const subagent = (subagentRunId, name, more = {}) => ({
  type: 'SUBAGENT_STARTED',
  subagentRunId,
  name,
  ...more,
});

export const subagentDone = (subagentRunId, more = {}) => ({
  type: 'SUBAGENT_FINISHED',
  subagentRunId,
  ...more,
});

/** A string goes out as it is. */
export const sse = (events) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');
