/** Faults that users have reported in Reyn's own clients. */
import { describe, expect, it } from 'vitest';
import { Page } from '../../support/simulation/client';
import { connected, exchange, never, pass, restored, YES_NO } from '../../support/reyn';

describe.each([
  ['client_ref', ({ body }) => ({ client_ref: body.client_ref })],
  ['connection id', ({ id }) => ({ auth_connection_id: id })],
])('a message matched by %s', (_, metaOf) => {
  it.each([
    ['before', 100],
    ['after', 0],
  ])('is one row at every instant when its echo comes %s the reply', async (_, delay) => {
    const { chat, conversation, wire, queue } = connected({ state: { turn_active: true } });
    const sizes = new Set();
    wire.respond = () => new Promise((resolve) => setTimeout(resolve, delay, [200, { msg_id: 'm' }]));
    await chat.submit('hello');
    conversation.onFrame(() => sizes.add(conversation.queue.size));
    await pass(50);
    wire.event('user_submitted', { text: 'hello', msg_id: 'm', seq: 1, meta: metaOf(wire.posts[0]) });
    await pass(100);
    expect([...sizes]).toEqual([1]);
    expect(queue()).toEqual(['hello [queued]']);
  });
});

it("does not take another connection's equal text for its own", async () => {
  const { chat, wire, queue } = connected();
  wire.respond = never;
  await chat.submit('hello');
  wire.event('user_submitted', { text: 'hello', msg_id: 'm', seq: 1, meta: { auth_connection_id: 'other' } });
  expect(queue()).toEqual(['hello [sending]', 'hello [queued]']);
});

it.each([
  ['the snapshot', { queue_seq: 2 }, {}],
  ['a delta', {}, { queue_seq: 2 }],
])('shows a message above its reply when the sequence number of %s runs ahead', (_, state, delta) => {
  const { wire, lines, queue } = connected({ history: exchange('old'), state });
  wire.state(delta);
  wire.event('user_submitted', { text: 'hello', msg_id: 'm', seq: 1 });
  wire.event('turn_started', { kind: 'user', seq: 2 });
  wire.finish('Hi.');
  expect(lines()).toEqual(['turn ask old', 'reply reply old', 'turn hello [done]', 'reply Hi. [done]']);
  expect(queue()).toEqual([]);
});

it('gives answered prompts in history no buttons, and answers the live one by its id', async () => {
  const answered = (id) =>
    restored('intervention_resolved', id, { intervention_id: id, _answer_label: '[y]es' });
  const { chat, conversation, wire } = connected({ history: ['a', 'b', 'c', 'd', 'e'].map(answered) });
  expect(conversation.prompts.size).toBe(0);
  await expect(chat.answer('a', { choice: 'yes' })).rejects.toThrow('no longer waiting');
  wire.ask('live', 'Write?', YES_NO);
  await chat.answer('live', { choice: 'yes' });
  expect(wire.bodies).toEqual([{ type: 'TOOL_CALL_RESULT', toolCallId: 'live', choiceId: 'yes' }]);
});

it('offers the choices of a prompt that only STATE names', async () => {
  const choices = [
    ...YES_NO,
    { id: 'always', label: '[A]lways', hotkey: 'A' },
    { id: 'never', label: '[N]ever' },
  ];
  const head = { id: 'p', prompt: 'Run?', choices };
  const { chat, conversation, wire } = connected({ state: { pending_intervention_head: head } });
  const prompt = conversation.prompts.get('p');
  expect(prompt.input).toBeUndefined();
  expect(prompt.choices.map(({ label, persists }) => [label, persists])).toEqual([
    ['Yes', false],
    ['No', false],
    ['Always', true],
    ['Never', true],
  ]);
  await chat.answer('p', { choice: 'always' });
  expect(wire.bodies[0].choiceId).toBe('always');
});

it('changes agent by a stream of its own, which every POST then names', async () => {
  const first = connected();
  await first.chat.submit('/attach docs');
  expect(first.dialogs.switchAgent).toHaveBeenCalledWith('docs');
  expect(first.wire.posts).toEqual([]);

  const { chat, conversation, wire } = connected({ agent: 'docs', state: { attached_name: 'default' } });
  wire.ask('p', 'Run?', YES_NO);
  await chat.submit('hello');
  await chat.answer('p', { choice: 'yes' }, true);
  expect(conversation.status.agent).toBe('docs');
  expect([wire.last, ...wire.posts].map(({ path }) => path.replace(wire.last.id, 'ID'))).toEqual(
    ['/events', '', '/seize', ''].map((route) => `/agui/chat/docs${route}?connection_id=ID`),
  );
});

it('says at once that the stream died, keeps the text and sends nothing', async () => {
  const { chat, conversation, wire } = connected({ agent: 'docs' });
  wire.last.close();
  await pass();
  expect(conversation.status.link).toBe('reconnecting');
  await chat.submit('hello');
  await pass(200);
  wire.snapshot();
  await pass();
  expect(wire.last.path).toContain('/docs/');
  expect([chat.draft, wire.posts]).toEqual(['hello', []]);
});

it('shows Stop at once, sends it once, and says when the server does not respond', async () => {
  const { chat, conversation, wire } = connected();
  wire.start('hello');
  wire.respond = never;
  for (let press = 0; press < 3; press++) chat.connection.stop();
  expect(conversation.status.stopping).toBe('asked');
  await pass(10_000);
  expect(conversation.status.stopping).toBe('silent');
  expect(wire.bodies).toEqual([{ type: 'cancel_inflight' }]);
});

it('calls a slow command unconfirmed, never failed, and does not send it again', async () => {
  const { chat, wire, lines } = connected();
  wire.respond = () => new Promise((resolve) => setTimeout(resolve, 15_000, [200, { ran: true }]));
  void chat.submit('/compact');
  await pass(16_000);
  wire.display('system', 'Compacted.');
  expect(chat.hint).toMatchObject({ level: 'info', text: expect.stringContaining('No confirmation') });
  expect([chat.draft, wire.posts.length]).toEqual(['', 1]);
  expect(lines()).toEqual(['notice /compact', 'notice Compacted.']);
});

it('paints a long history once, at its end, and a reconnect changes nothing', async () => {
  const history = Array.from({ length: 2_500 }, (_, index) => exchange(index)).flat();
  const { chat, wire, lines } = connected({ history });
  const page = new Page(chat);
  const painted = new Map(page.rows);
  expect(page.lines.at(-1)).toContain('reply 2499');
  expect(page.lines.length).toBeLessThan(100);
  await wire.reconnect(history);
  await pass(100);
  expect(lines()).toHaveLength(5_000);
  expect(page.rows).toEqual(painted);
});

it('puts text written after calls below them', () => {
  const { wire, lines } = connected();
  wire.start('go');
  wire.event('agent_delta', { text: 'Before.', round_index: 1 });
  for (const tool of ['a', 'b', 'c']) {
    wire.event('tool_called', { tool, call_id: 'one' });
    wire.event('tool_returned', { tool, call_id: 'one', result: {} });
  }
  wire.event('agent_delta', { text: 'Aft', round_index: 2 });
  wire.finish('After.');
  expect(lines().join(', ')).toBe(
    'turn go [done], reply Before., tool a [done], tool b [done], tool c [done], reply After. [done]',
  );
});

it('settles two identical calls, and closes a third with its turn', () => {
  const { wire, lines } = connected();
  const call = { tool: 'read_file', call_id: 'one', args_hash: 'same' };
  wire.start('go');
  for (let count = 0; count < 3; count++) wire.event('tool_called', call);
  for (let count = 0; count < 2; count++) wire.event('tool_returned', { ...call, result: {} });
  wire.event('turn_settled');
  expect(lines().slice(1)).toEqual(['done', 'done', 'cancelled'].map((state) => `tool read_file [${state}]`));
});

it.each([{}, { pending_command_ui_request: { kind: 'rewind', points: [{ seq: 9 }, { seq: 4 }] } }])(
  'opens a picker for a bare /rewind, with STATE %j',
  async (state) => {
    const { chat, wire, dialogs } = connected({ state });
    await chat.submit('/rewind');
    wire.display('__rewind_list__', 'Checkpoints:\n  seq 9 · turn\n  seq 4 · turn');
    await pass(200);
    expect(dialogs.pick.mock.calls[0][1].map(({ value }) => value)).toEqual(['9', '4']);
    expect(wire.bodies.at(-1)).toEqual({ type: 'slash_command', name: 'rewind', args: '9' });
  },
);

it('says why a picked artifact cannot be opened', async () => {
  const { chat, wire } = connected();
  wire.respond = ({ body }) =>
    body ? [200, { entries: [{ ref: 'r', path: '/p/report.html' }] }] : [404, { detail: 'it is gone' }];
  await chat.submit('/open');
  expect(chat.hint.text).toBe('Could not open report.html: it is gone (HTTP 404)');
});
