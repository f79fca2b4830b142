import { expect, test } from 'vitest';
import {
  arrivalOrder,
  ending,
  inspectedState,
  notices,
  openAgui,
  played,
  spinning,
  transcript,
} from '../../support/aguiChat';
import {
  call,
  finished,
  pause,
  run,
  started,
  state,
  subagent,
  subagentDone,
  text,
} from '../../support/aguiEvents';

const [start, content, end] = text('x', 'lost');
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

test.each([
  ['content without a start', [content]],
  ['an end without a start', [end]],
  ['a second start', [start, start, end]],
  ['arguments without a call', [call('c', 'ls', 'lost')[1]]],
  ['a run inside a run', [started]],
  ['a step that never started', [{ type: 'STEP_FINISHED', stepName: 's' }]],
  ['a span that never started', [{ type: 'REASONING_END', messageId: 'r' }]],
  ['a subagent that never started', [subagentDone('s')]],
  ["another subagent's content", [start, { ...content, subagentRunId: 's' }, end]],
  ['a delta that is no string', [start, { ...content, delta: ['lost'] }, end]],
  ['metadata that is no object', [start, { ...content, metadata: 'x' }, end]],
  ['text that is not JSON', ['{"lost']],
  ['JSON that is no object', ['["lost"]']],
  ['nesting past the limit', [`{"type":"STATE_SNAPSHOT","snapshot":${nested(5_000)}}`]],
])('%s is reported and not applied, and rendering goes on', async (_, events) => {
  const { conversation } = await played(run(events, text('m', 'after')));
  expect(transcript(conversation)).toEqual([
    'turn go [broken]',
    expect.stringMatching(/^protocol .*protocol/),
    'reply after',
  ]);
});

test.each([
  [{ messageId: 'y' }],
  [{ subagentRunId: 's' }],
  [{ metadata: 1 }],
  [{ type: 'REASONING_MESSAGE_CONTENT' }],
])('a wrong delta is caught each time, also right after good ones: %j', async (wrong) => {
  const [good, bad] = [
    { ...content, delta: 'a' },
    { ...content, ...wrong },
  ];
  const { conversation } = await played(run(start, good, good, bad, bad, good, end, good));
  expect(transcript(conversation)[1]).toBe('reply aaa');
  expect(notices(conversation, 'protocol')).toHaveLength(3);
});

test('an event outside a run is not applied', async () => {
  const open = await played(state('early'), run(), state('late'));
  expect(notices(open.conversation, 'protocol')).toHaveLength(2);
  expect(await inspectedState(open)).toEqual({});
});

test.each([
  ['a message', start],
  ['a call', call('c', 'ls')[0]],
  ['a step', { type: 'STEP_STARTED', stepName: 's' }],
  ['a subagent', subagent('s', 'scout')],
])('a run that finishes with %s open still ends, and still asks', async (_, event) => {
  const { conversation } = await played(started, event, pause({ id: 'i', reason: 'approval' }));
  expect(ending(conversation)).toBe('broken');
  expect(spinning(conversation)).toEqual([]);
  expect([...conversation.prompts.keys()]).toEqual(['i']);
});

test('a malformed start costs only itself', async () => {
  const { conversation } = await played({ type: 'RUN_STARTED' }, text('m', 'hi'), finished());
  expect(transcript(conversation)).toEqual([
    'turn go [broken]',
    expect.stringMatching(/^protocol/),
    'reply hi',
  ]);
});

test('a malformed end still ends the run', async () => {
  const { conversation, say } = await played(started, finished({ usage: 'lots' }));
  expect(transcript(conversation)).toEqual(['turn go [broken]', expect.stringMatching(/^protocol/)]);
  await say('again', started, { type: 'RUN_ERROR', message: 'quota', code: 429 });
  expect(ending(conversation)).toBe('failed');
  expect(notices(conversation, 'error')).toEqual(['quota']);
});

test('a second end does not withdraw the prompts of the first', async () => {
  const { conversation } = await played(started, pause({ id: 'i', reason: 'approval' }), finished());
  expect(ending(conversation)).toBe('broken');
  expect([...conversation.prompts.keys()]).toEqual(['i']);
});

test('with the order checks off, disordered events apply', async () => {
  const { conversation, say } = await openAgui({ checkOrder: false });
  await say('go', text('m', 'kept')[1], start, start, finished(), state(1));
  expect(transcript(conversation)).toEqual(['turn go [done]', 'reply kept', 'state 1']);
});

test('with the order checks off, shapes are still checked', async () => {
  const { conversation, say } = await openAgui({ checkOrder: false });
  await say('go', run({ ...content, delta: 1 }));
  expect(ending(conversation)).toBe('broken');
});

test('reports are capped in the transcript and complete in arrival order', async () => {
  const { conversation } = await played(run(Array(100).fill(content)));
  expect(notices(conversation, 'protocol')).toHaveLength(20);
  expect(arrivalOrder(conversation).filter((line) => line.startsWith('protocol'))).toHaveLength(100);
});

test('an oversized event is skipped with a warning, and the run goes on', async () => {
  const { conversation, chat, agent } = await openAgui({ eventLimit: 1_000 });
  await chat.submit('go');
  agent.emit(started);
  agent.write(`data: "${'x'.repeat(2_000)}`);
  agent.write('"\n\n');
  await agent.reply(text('m', 'after'), finished());
  expect(transcript(conversation)).toEqual([
    'turn go [done]',
    expect.stringMatching(/^warning .*larger/),
    'reply after',
  ]);
});

test.each(['__proto__', 'constructor', '', 'a:b'])('%j is an id like any other', async (id) => {
  const { conversation, reopen } = await played(
    run(
      subagent(id, 'scout'),
      subagentDone(id),
      text(id, 'hi'),
      call(id, 'ls', '{}', { parentMessageId: id }),
    ),
  );
  const expected = ['turn go [done]', 'subagent scout [done]', 'reply hi', 'tool ls {} [unknown]'];
  expect(transcript(conversation)).toEqual(expected);
  expect(transcript((await reopen()).conversation)).toEqual(expected);
});

test('ids that join to the same text name different calls', async () => {
  const { conversation } = await played(
    run(call('b:c', 'one', '1', { parentMessageId: 'a' }), call('c', 'two', '2', { parentMessageId: 'a:b' })),
  );
  expect(transcript(conversation).slice(1)).toEqual(['tool one 1 [unknown]', 'tool two 2 [unknown]']);
});
