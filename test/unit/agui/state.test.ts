import { expect, test } from 'vitest';
import { ending, inspectedState, notices, played, transcript } from '../../support/aguiChat';
import { patch, run, state } from '../../support/aguiEvents';

const before = { list: [1, 2], map: { 'a/b': 1, 'c~d': 2 }, n: 0 };
const add = (path, value) => ({ op: 'add', path, value });

test.each([
  [add('/list/-', 3), { list: [1, 2, 3] }],
  [add('/list/0', 0), { list: [0, 1, 2] }],
  [add('/constructor', null), { constructor: null }],
  [{ op: 'remove', path: '/map/a~1b' }, { map: { 'c~d': 2 } }],
  [{ op: 'replace', path: '/map/c~0d', value: 3 }, { map: { 'a/b': 1, 'c~d': 3 } }],
  [{ op: 'move', from: '/list/0', path: '/list/1' }, { list: [2, 1] }],
  [{ op: 'copy', from: '/list', path: '/n' }, { n: [1, 2] }],
  [{ op: 'test', path: '/map', value: { 'c~d': 2, 'a/b': 1 } }, {}],
  [{ op: 'frobnicate', path: '/n' }, {}],
])('%j applies', async (operation, changed) => {
  const open = await played(run(state(before), patch(operation)));
  expect(await inspectedState(open)).toEqual({ ...before, ...changed });
  expect(notices(open.conversation, 'warning')).toEqual([]);
});

const HARMLESS = [
  add('/list/0', 9),
  { op: 'remove', path: '/list/1' },
  { op: 'move', from: '/map/a~1b', path: '/moved' },
  { op: 'replace', path: '/n', value: 5 },
];

test.each([
  add('/absent/x', 1),
  add('/list/7', 1),
  add('/list/01', 1),
  add('/list/length', 0),
  add('/n/x', 1),
  add('n', 1),
  add('/__proto__/polluted', 1),
  add('/__proto__', { polluted: 1 }),
  add('/constructor/prototype/polluted', 1),
  add('/toString/polluted', 1),
  { op: 'copy', from: '/constructor', path: '/x' },
  { op: 'replace', path: '/toString', value: 1 },
  { op: 'add', path: '/x' },
  { op: 'remove', path: '/list/-' },
  { op: 'move', from: '/map', path: '/map/inner' },
  { op: 'test', path: '/n', value: '5' },
])('%j undoes its whole patch, with a warning', async (operation) => {
  const open = await played(run(state(before), patch(...HARMLESS, operation)));
  expect(await inspectedState(open)).toEqual(before);
  expect(notices(open.conversation, 'warning')).toHaveLength(1);
  expect(ending(open.conversation)).toBe('done');
  expect([{}.polluted, {}.toString.polluted]).toEqual([undefined, undefined]);
});

test('a copy is independent of its source', async () => {
  const open = await played(
    run(state({ a: [] }), patch({ op: 'copy', from: '/a', path: '/b' }, add('/b/-', 1))),
  );
  expect(await inspectedState(open)).toEqual({ a: [], b: [1] });
});

test.each([null, 0, '', [1]].map((value) => [value]))(
  '%j is a state, and goes back to the agent',
  async (value) => {
    const { chat, agent } = await played(run(state(before), patch(add('', value))));
    await chat.submit('next');
    expect(agent.requests[1].state).toEqual(value);
  },
);

test('consecutive changes share a row', async () => {
  const { conversation } = await played(run(state({}), patch(add('/a', 1)), patch(add('/b', 1))));
  expect(transcript(conversation)).toEqual(['turn go [done]', 'state add /b']);
});

test('patches cannot nest the state past the limit', async () => {
  const deeper = Array.from({ length: 300 }, (_, depth) => patch(add('/a'.repeat(depth + 1), {})));
  const open = await played(run(deeper));
  expect(JSON.stringify(await inspectedState(open)).match(/{/g)).toHaveLength(200);
});

test('copies cannot fill the memory', async () => {
  const double = patch({ op: 'copy', from: '', path: '/-' });
  const { conversation, thread } = await played(run(state(['x'.repeat(1_000)]), Array(40).fill(double)));
  expect(notices(conversation, 'warning')[0]).toContain('too large');
  expect(JSON.stringify((await thread()).state).length).toBeLessThan(17 * 1024 * 1024);
});
