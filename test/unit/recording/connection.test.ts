import { expect, test } from 'vitest';
import { arrivalOrder, inspectedState, notices, openRecording, transcript } from '../../support/aguiChat';
import { call, finished, patch, pause, run, started, text } from '../../support/aguiEvents';

const opened = (...values) =>
  openRecording(
    values
      .flat()
      .map((value) => JSON.stringify(value))
      .join('\n'),
  );
const request = (body) => ({ post: { body } });
const user = (id) => ({ id, role: 'user', content: id });
const asking = [started, ...call('c', 'rm'), pause({ id: 'i', reason: 'approval', toolCallId: 'c' })];

test('shows both views, and takes no input', async () => {
  const { conversation, chat } = opened(run(text('m', 'hi')));
  expect(transcript(conversation)).toEqual(['turn [done]', 'reply hi']);
  expect(arrivalOrder(conversation)).toHaveLength(5);
  await chat.submit('hello');
  expect([chat.draft, chat.hint.text]).toEqual(['hello', 'This is a recording.']);
});

test('runs without requests each keep their own ending', () => {
  const { conversation } = opened(
    started,
    { type: 'RUN_ERROR', message: 'no' },
    run(text('m', 'hi')),
    started,
  );
  expect(transcript(conversation).filter((line) => line.startsWith('turn'))).toEqual([
    'turn [failed]',
    'turn [done]',
    'turn [truncated]',
  ]);
});

test("a request gives the run its history and state, and so does a start's input", async () => {
  const toolCalls = [{ id: 'c', type: 'function', function: { name: 'ls', arguments: '{}' } }];
  const history = [
    user('one'),
    { id: 'a', role: 'assistant', toolCalls },
    { id: 'r', role: 'tool', toolCallId: 'c', content: 'ok' },
  ];
  const open = opened(
    request({ messages: history, state: { n: 1 } }),
    run(),
    { ...started, input: { messages: [...history, user('two')] } },
    patch({ op: 'add', path: '/m', value: 2 }),
    finished(),
  );
  expect(transcript(open.conversation)).toEqual([
    'turn one [done]',
    'tool ls {} [done]',
    'turn two [done]',
    'state add /m',
  ]);
  expect(await inspectedState(open)).toEqual({ n: 1, m: 2 });
});

test('an open interrupt is a record, never a live prompt', () => {
  const { conversation } = opened(asking);
  expect(transcript(conversation).at(-1)).toBe('answer Run rm? [waiting]');
  expect(conversation.prompts.size).toBe(0);
});

test.each([
  [[request({ resume: [{ interruptId: 'i', status: 'cancelled' }] })], 'cancelled', 'Dismissed [done]'],
  [
    [request({ resume: [{ interruptId: 'i', status: 'resolved', payload: 'sesame' }] })],
    'unknown',
    'Answered [done]',
  ],
  [[], 'unknown', '[unknown]'],
])('a resumed interrupt shows what is known of its answer: %j', (between, callState, answer) => {
  const { conversation } = opened(asking, between, run());
  expect(transcript(conversation)).toEqual([
    'turn [done]',
    `tool rm {} [${callState}]`,
    `answer Run rm? ${answer}`,
  ]);
});

test('violations and skipped entries are reported', () => {
  const { conversation } = opened(run(text('m', 'hi').slice(1)), 'junk');
  expect(notices(conversation, 'protocol')).toHaveLength(2);
  expect(notices(conversation, 'warning')).toEqual(['Skipped entries that are not events: 5']);
});

test("a Reyn stream is read by Reyn's decoder, for the client that saw the most", async () => {
  const status = (conn, model) => ({ conn, data: { _reyn: { frame: 'state', snapshot: { model } } } });
  const open = opened(
    status('b', 'other'),
    status('a', 'first'),
    status('a', 'second'),
    status('c', 'other'),
  );
  expect(open.conversation.status.model).toBe('second');
  expect(await inspectedState(open)).toMatchObject({ model: 'second' });
});
