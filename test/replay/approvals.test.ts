/** Each recording holds a framework's question, and an answer whose effect its own log confirmed. */
import { expect, test } from 'vitest';
import { NO_RESULT } from '../../src/agui/thread';
import { ending, notices, openAgui, spinning, transcript } from '../support/aguiChat';
import { exchangesOf, recordingsIn } from '../support/aguiRecordings';

/** All the places in which an answer can travel. */
const answerIn = ({ resume, forwardedProps, messages }) => ({
  resume,
  forwardedProps,
  results: messages
    .filter(({ role }) => role === 'tool')
    .map(({ toolCallId, content, error }) => ({ toolCallId, content, error })),
});

const times = (text, part) => text.split(part).length - 1;

test.each(
  recordingsIn('approvals', '.jsonl').flatMap(([file, saved]) => [
    [file, 'at once', saved],
    [file, 'after a reload', saved],
  ]),
)('%s, answered %s', async (file, when, saved) => {
  const [asking, answering] = exchangesOf(saved);
  const first = await openAgui();
  await first.say(asking.request.messages[0].content, asking.events);
  const open = when === 'at once' ? first : await first.reopen();
  const { chat, conversation, agent } = open;
  const prompts = [...conversation.prompts.values()];
  const labels = file.startsWith('crewai') ? ['approved', 'rejected'] : ['Approve', 'Reject'];
  expect(prompts).toHaveLength(file.includes('parallel') ? 2 : 1);
  expect(ending(conversation)).toBe('waiting');

  for (const { id, question, detail = '', args = '', choices, fields = [], input, inputFold } of prompts) {
    const card = [question, detail, args].join('\n');
    expect(choices.map(({ label }) => label)).toEqual(labels);
    expect(card).toMatch(/a\.txt|b\.txt|Clear the board/);
    expect(card).not.toMatch(/[{}]/);
    expect(times(card, 'delete_file')).toBeLessThan(2);
    expect(fields.filter(({ fold }) => !fold)).toEqual([]);
    expect(Boolean(input)).toBe(Boolean(inputFold));
    await chat.answer(id, { choice: choices[file.includes('-approve') ? 0 : 1].id });
  }
  expect(answerIn(agent.requests.at(-1))).toEqual(answerIn(answering.request));

  await agent.reply(answering.events);
  expect([ending(conversation), conversation.prompts.size]).toEqual(['done', 0]);
  expect([
    ...notices(conversation, 'protocol'),
    ...notices(conversation, 'warning'),
    ...spinning(conversation),
  ]).toEqual([]);
  const calls = transcript(conversation).filter((line) => /^tool (?!render_a2ui|clear_board)/.test(line));
  const state = file.includes('-approve') ? 'done' : 'cancelled';
  const hasCall = !/^(crewai|taskboard|langgraph-(?!middleware))/.test(file);
  expect(calls).toEqual(hasCall ? [expect.stringMatching(`^tool delete_file .* \\[${state}\\]$`)] : []);

  await chat.submit('next');
  expect(answerIn(agent.requests.at(-1))).toMatchObject({ resume: undefined, forwardedProps: {} });
  expect(agent.requests.at(-1).messages.filter(({ error }) => error === NO_RESULT)).toEqual([]);
});
