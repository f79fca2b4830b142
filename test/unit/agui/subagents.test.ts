import { expect, test } from 'vitest';
import { Viewport } from '../../../src/conversation/viewport';
import { openAgui, played, spinning, transcript } from '../../support/aguiChat';
import { call, finished, pause, run, started, subagent, subagentDone, text } from '../../support/aguiEvents';

const inside = (subagentRunId) => ({ subagentRunId });
const suspended = [started, subagent('s', 'scout'), subagentDone('s', { outcome: { type: 'suspended' } })];
const approval = pause({ id: 'i', reason: 'approval', message: 'May I?' });

test('subagents stream side by side and nest, and reopen the same', async () => {
  const [a, b] = [text('ma', 'A', inside('a')), text('mb', 'B', inside('b'))];
  const { conversation, reopen } = await played(
    run(
      [subagent('a', 'ann'), subagent('b', 'bob'), a[0], b[0], a[1], b[1], a[1], b[2], a[2]],
      [subagent('c', 'cy', { parentSubagentRunId: 'a' }), ...text('mc', 'C', inside('c')), subagentDone('c')],
      [subagentDone('a'), { type: 'SUBAGENT_ERROR', subagentRunId: 'b', message: 'lost' }],
      text('m', 'Both back'),
    ),
  );
  const expected = [
    'turn go [done]',
    'subagent ann [done]',
    '  reply AA',
    '  subagent cy [done]',
    '    reply C',
    'subagent bob [failed]',
    '  reply B',
    '  error lost',
    'reply Both back',
  ];
  expect(transcript(conversation)).toEqual(expected);
  expect(transcript((await reopen()).conversation)).toEqual(expected);
});

test('a started subagent runs, and is unknown once its stream is cut', async () => {
  const { conversation, chat, agent } = await openAgui();
  await chat.submit('go');
  agent.emit(started, subagent('s', 'scout'), call('c', 'ls', '{}', inside('s')));
  expect(transcript(conversation).slice(1)).toEqual(['subagent scout [running]', '  tool ls {} [running]']);
  await agent.close();
  expect(transcript(conversation).slice(1, 3)).toEqual([
    'subagent scout [unknown]',
    '  tool ls {} [unknown]',
  ]);
});

test('a suspended subagent resumes in its own group', async () => {
  const { conversation, chat, agent } = await played(suspended, approval);
  expect(transcript(conversation)[1]).toBe('subagent scout [waiting]');
  await chat.answer('i', { choice: 'approve' });
  await agent.reply(run(subagent('s', 'scout'), text('m', 'back', inside('s')), subagentDone('s')));
  expect(transcript(conversation).slice(1, 3)).toEqual(['subagent scout [done]', '  reply back']);
});

test('a suspended subagent that does not return stops waiting', async () => {
  const { conversation, chat, agent } = await played(suspended, approval);
  await chat.answer('i', { choice: 'reject' });
  await agent.reply(started, finished());
  expect(transcript(conversation)[1]).toBe('subagent scout [unknown]');
});

test('an outcome of an unknown type is not shown as success', async () => {
  const { conversation } = await played(
    run(subagent('s', 'scout'), subagentDone('s', { outcome: { type: 'x' } })),
  );
  expect(transcript(conversation)[1]).toBe('subagent scout [unknown]');
});

test('an unannounced subagent gets a group, and keeps a name that comes late', async () => {
  const { conversation, reopen } = await played(
    run(text('m', 'A', inside('a')), text('n', 'B', inside('b')), subagent('b', 'bob'), subagentDone('b')),
  );
  const expected = ['turn go [done]', 'subagent a', '  reply A', 'subagent bob [done]', '  reply B'];
  expect(transcript(conversation)).toEqual(expected);
  expect(transcript((await reopen()).conversation)).toEqual(expected);
});

test('an endless chain of subagents stops nesting, and still draws', async () => {
  const chain = Array.from({ length: 15_000 }, (_, n) =>
    subagent(`${n + 1}`, 'x', { parentSubagentRunId: `${n}` }),
  );
  const { conversation } = await played(started, chain);
  const { put } = new Viewport(conversation.mask).changes(conversation.tree);
  expect(Math.max(...put.map(({ depth }) => depth))).toBeLessThanOrEqual(21);
  expect(spinning(conversation)).toEqual([]);
});
