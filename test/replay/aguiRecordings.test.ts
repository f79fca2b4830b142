import { expect, test } from 'vitest';
import { ending, inspectedState, notices, openAgui, spinning, transcript } from '../support/aguiChat';
import { exchangesOf, recordingsIn } from '../support/aguiRecordings';
import { referenceResult } from '../support/aguiReference';
import { rowsOf } from '../support/chat';

/** The rows of each recording, by kind and state. Their texts are checked against the reference client. */
const SHAPES = {
  text: 'turn:done reply',
  reasoning: 'turn:done reasoning reply',
  error: 'turn:failed error',
  'error-midstream': 'turn:failed reply error',
  'parallel-tools': 'turn:done reply tool:done tool:done reply',
  'tool-error': 'turn:done tool:failed reply',
  'frontend-tool': 'turn:done tool:unknown turn:done reply',
  'copilotkit-state': 'turn:done tool:done data tool:done data reply',
  'copilotkit-interrupt-resume': 'turn:done reply tool:done answer:done reply',
  'copilotkit-interrupt-cancel': 'turn:done reply tool:cancelled answer:done reply',
  'mastra-state': 'turn:done data reply data',
  'mastra-subagent': 'turn:done tool:done subagent:done reasoning tool:done reply reply',
  'mastra-interrupt-resume': 'turn:done reply answer:done tool:done reply',
  'mastra-interrupt-cancel': 'turn:done reply answer:done reply',
  'mastra-interrupt-form': 'turn:done answer:done tool:done reply',
};

const shapeOf = (conversation) =>
  rowsOf(conversation)
    .map(({ kind, level, state }) =>
      state && kind !== 'reply' && kind !== 'reasoning' ? `${kind}:${state}` : (level ?? kind),
    )
    .join(' ');

/** What a user does to produce a recorded resume entry. */
function answerFor({ status, payload }) {
  if (status === 'cancelled') return { choice: 'reject' };
  if ('approved' in payload) return { choice: payload.approved ? 'approve' : 'reject' };
  const typed = Object.entries(payload).map(([name, value]) => [name, String(value)]);
  return { choice: 'submit', values: Object.fromEntries(typed) };
}

/** The recorded request as this client makes it: its own ids, no tools, and an error for a frontend call. */
function asOurs(recorded, first, isFirst) {
  const messages = recorded.messages.map((message, index) => {
    if (index === 0) return { ...message, id: first.messages[0].id };
    if (message.role !== 'tool') return message;
    return { ...message, id: expect.any(String), content: expect.any(String), error: expect.any(String) };
  });
  if (!isFirst && !recorded.resume) messages.push({ id: expect.any(String), role: 'user', content: 'Go on' });
  const state = isFirst ? {} : recorded.state;
  return { ...recorded, threadId: first.threadId, runId: expect.any(String), tools: [], state, messages };
}

test.each(recordingsIn('agui', '.jsonl'))('%s', async (file, saved) => {
  const open = await openAgui();
  const { chat, conversation, agent } = open;
  const exchanges = exchangesOf(saved);
  for (const [index, { request, events }] of exchanges.entries()) {
    if (request.resume) {
      expect(ending(conversation)).toBe('waiting');
      for (const entry of request.resume) await chat.answer(entry.interruptId, answerFor(entry));
    } else {
      await chat.submit(index === 0 ? request.messages[0].content : 'Go on');
    }
    const ours = asOurs(request, agent.requests[0], index === 0);
    // Reject answers CopilotKit as approvals/copilotkit-refuse does; this recording cancelled instead.
    if (file === 'copilotkit-interrupt-cancel.jsonl' && ours.resume)
      ours.resume = [{ ...ours.resume[0], status: 'resolved', payload: { approved: false } }];
    expect(agent.requests[index]).toEqual(ours);
    await agent.reply(events);
  }
  expect(new Set(agent.requests.map(({ runId }) => runId)).size).toBe(exchanges.length);

  const name = file.replace('.jsonl', '');
  expect(shapeOf(conversation)).toBe(SHAPES[name] ?? SHAPES[name.replace(/^\w+-/, '')]);
  expect([...notices(conversation, 'warning'), ...spinning(conversation)]).toEqual([]);
  expect(conversation.status.busy).toBe(false);
  expect(conversation.prompts.size).toBe(0);

  // An echoed input is the recorded request, not ours.
  const events = exchanges.at(-1).events.map((event) => ({ ...event, input: undefined }));
  const reference = await referenceResult(events, agent.requests.at(-1));
  // CopilotKit reports no result for a call that was an interrupt, and the reference client adds none.
  const [answer] = file.startsWith('copilotkit-interrupt') ? agent.requests[1].resume : [];
  const content = JSON.stringify(answer?.payload);
  if (answer)
    reference.messages.splice(2, 0, {
      id: expect.any(String),
      role: 'tool',
      toolCallId: answer.interruptId,
      content,
    });
  expect(await inspectedState(open)).toEqual(reference.state);
  const shown = (...kinds) => rowsOf(conversation).filter(({ kind }) => kinds.includes(kind));
  expect(shown('turn', 'reply', 'reasoning').map(({ text }) => text)).toEqual(
    reference.messages.flatMap(({ role, content }) => (role !== 'tool' && content) || []),
  );
  const resultOf = (id) => reference.messages.find((each) => each.toolCallId === id && !each.error)?.content;
  expect(shown('tool').map(({ text, args, result }) => [text, args, result])).toEqual(
    reference.messages
      .flatMap(({ toolCalls = [] }) => toolCalls)
      .map(({ id, function: { name, arguments: args } }) => [name, args, resultOf(id)]),
  );
  expect((await open.thread()).messages).toEqual(reference.messages);
  expect(transcript((await open.reopen()).conversation)).toEqual(transcript(conversation));
});
