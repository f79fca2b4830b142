import { expect, test } from 'vitest';
import { ending, notices, played, transcript } from '../../support/aguiChat';
import { patch, run, started, subagent, subagentDone } from '../../support/aguiEvents';

const words = (delta, more = {}) => ({ type: 'TEXT_MESSAGE_CHUNK', delta, ...more });
const args = (delta, more = {}) => ({ type: 'TOOL_CALL_CHUNK', delta, ...more });
const musing = (delta, more = {}) => ({ type: 'REASONING_MESSAGE_CHUNK', delta, ...more });
const first = words('a', { messageId: 'm' });

test('chunks of each kind continue with or without their id, until another id comes', async () => {
  const { conversation } = await played(
    run(
      [musing('h', { messageId: 'r' }), musing('m')],
      [first, words('b'), words('c', { messageId: 'm', role: 'assistant' }), words('d', { messageId: 'n' })],
      [args('[1', { toolCallId: 'c', toolCallName: 'ls' }), args(']')],
    ),
  );
  expect(transcript(conversation)).toEqual([
    'turn go [done]',
    'reasoning hm',
    'reply abc',
    'reply d',
    'tool ls [1] [unknown]',
  ]);
});

test('each subagent has a lane of its own', async () => {
  const inside = { subagentRunId: 's' };
  const { conversation } = await played(
    run(first, subagent('s', 'scout'), words('x', { messageId: 'n', ...inside }), words('b'), [
      words('y', inside),
      subagentDone('s'),
      words('c'),
    ]),
  );
  expect(transcript(conversation)).toEqual([
    'turn go [done]',
    'reply abc',
    'subagent scout [done]',
    '  reply xy',
  ]);
});

test('a raw event leaves the item open', async () => {
  const { conversation } = await played(run(first, { type: 'RAW', event: 1 }, words('b')));
  expect(transcript(conversation)).toEqual(['turn go [done]', 'reply ab']);
});

test('a cut stream closes the item and keeps its text', async () => {
  const { conversation } = await played(started, first);
  expect(transcript(conversation).slice(0, 2)).toEqual(['turn go [truncated]', 'reply a']);
});

test.each([
  ['no id at first', [words('lost')]],
  ['no name at first', [args('lost', { toolCallId: 'c' })]],
  ['a changed role', [first, words('lost', { role: 'user' })]],
  ['no id after a state change', [first, patch(), words('lost')]],
  [
    'no id among several candidates',
    [...['s', 'z'].map((id) => words('a', { messageId: id, subagentRunId: id })), words('lost')],
  ],
])('%s is one violation', async (_, events) => {
  const { conversation } = await played(run(events));
  expect(notices(conversation, 'protocol')).toHaveLength(1);
  expect(ending(conversation)).toBe('broken');
  expect(transcript(conversation).join()).not.toContain('lost');
});

test('a chunk after the end of the run is not applied', async () => {
  const { conversation } = await played(run(), words('lost', { messageId: 'm' }));
  expect(ending(conversation)).toBe('broken');
  expect(transcript(conversation).join()).not.toContain('lost');
});
