import { expect, test } from 'vitest';
import { Viewport } from '../../../src/conversation/viewport';
import { arrivalOrder, openAgui, played, transcript } from '../../support/aguiChat';
import { call, patch, result, run, snapshot, started, state, text } from '../../support/aguiEvents';

const args = (toolCallId, delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta });
const [start, head, end] = call('c1', 'save', '{"name":');
const stateInsideCall = run(start, head, state({ saved: 1 }), args('c1', '"a"}'), end);

test('grouped: a call is one line, after the state that changed inside it', async () => {
  const { conversation, reopen } = await played(stateInsideCall);
  const expected = ['turn go [done]', 'state {"saved":1}', 'tool save {"name":"a"} [unknown]'];
  expect(transcript(conversation)).toEqual(expected);
  expect(transcript((await reopen()).conversation)).toEqual(expected);
});

test("arrival order: the wire's order, each line tagged with its call", async () => {
  const { conversation } = await played(stateInsideCall);
  expect(arrivalOrder(conversation).slice(1, -1)).toEqual([
    'call (c1) save',
    'args (c1) {"name":',
    'state {"saved":1}',
    'args (c1) "a"}',
    'end (c1)',
  ]);
});

test('grouped: state comes after the calls that had closed', async () => {
  const parent = { parentMessageId: 'm' };
  const { conversation, reopen } = await played(
    run(call('c0', 'load', '{}', parent), { ...start, ...parent }, state(1), end),
  );
  const expected = ['turn go [done]', 'tool load {} [unknown]', 'state 1', 'tool save [unknown]'];
  expect(transcript(conversation)).toEqual(expected);
  expect(transcript((await reopen()).conversation)).toEqual(expected);
});

test('grouped: what joins an earlier message stays where it came, also after reopening', async () => {
  const parent = { parentMessageId: 'm' };
  const { conversation, reopen } = await played(
    run(
      call('a', 'one', '1', parent),
      text('n', 'between'),
      call('b', 'two', '2', parent),
      result('b', 'ok'),
      text('m', 'last'),
    ),
  );
  const expected = [
    'turn go [done]',
    'tool one 1 [unknown]',
    'reply between',
    'tool two 2 [done]',
    'reply last',
  ];
  expect(transcript(conversation)).toEqual(expected);
  expect(transcript((await reopen()).conversation)).toEqual(expected);
});

test('arrival order: calls whose ids end alike have different tags', async () => {
  const ids = ['first-agent/call_0000000001', 'other-agent/call_0000000001'];
  const { conversation } = await played(run(...ids.map((id) => call(id, 'ls'))));
  const lines = arrivalOrder(conversation).filter((line) => line.startsWith('args'));
  expect(new Set(lines).size).toBe(2);
});

async function watched() {
  const open = await openAgui();
  await open.say('earlier', run(text('old', 'before')));
  await open.chat.submit('go');
  open.agent.emit(started, text('m', 'a').slice(0, 2), start, state({ n: 0 }));
  const viewport = new Viewport(open.conversation.mask);
  const changes = () => viewport.changes(open.conversation.tree);
  changes();
  return { ...open, changes };
}

test('a delta redraws only its row', async () => {
  const { agent, changes } = await watched();
  agent.emit(text('m', 'b')[1]);
  expect(changes()).toEqual({ put: [], append: [['m:m', 'b']] });
  agent.emit(head);
  expect(changes()).toMatchObject({ put: [{ text: 'save' }], append: [], window: undefined });
  agent.emit(patch({ op: 'replace', path: '/n', value: 1 }));
  expect(changes()).toMatchObject({ put: [{ origin: 'state' }], append: [], window: undefined });
});

test('a messages snapshot redraws every row', async () => {
  const { agent, changes } = await watched();
  agent.emit(snapshot(...agent.requests[1].messages));
  expect(changes().put.map((row) => row.origin ?? row.text)).toEqual(['earlier', 'before', 'go', 'state']);
});

test('an unfolded activity shows its patched content', async () => {
  const { conversation, agent } = await watched();
  const about = { messageId: 'a', activityType: 'search' };
  agent.emit({ type: 'ACTIVITY_SNAPSHOT', ...about, content: { hits: 0 } });
  const viewport = new Viewport(conversation.mask);
  viewport.setExpanded(conversation.tree.get('m:a'), true);
  viewport.changes(conversation.tree);
  agent.emit({ type: 'ACTIVITY_DELTA', ...about, patch: [{ op: 'replace', path: '/hits', value: 3 }] });
  expect(viewport.changes(conversation.tree).put).toMatchObject([{ result: 'hits: 3' }]);
});
