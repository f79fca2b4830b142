/** What later Reyn servers add, each detected by its field. */
import { describe, expect, it } from 'vitest';
import { connected, exchange, pass } from '../../support/reyn';

it('pairs equal calls by dispatch_id, whatever order they end in', () => {
  const { wire, lines } = connected();
  const call = (dispatch_id) => ({ chain_id: 'c', tool: 'exec', op_id: 'same', dispatch_id });
  wire.start('go');
  for (const id of ['a', 'b']) wire.display('tool_call_started', 'exec', call(id));
  wire.display('tool_call_failed', 'exec', call('b'));
  expect(lines().slice(1)).toEqual(['tool exec [running]', 'tool exec [failed]']);
});

it('settles the round that round_index names, after the next has begun', () => {
  const { wire, lines } = connected();
  wire.start('go');
  wire.event('agent_delta', { text: 'On', round_index: 1 });
  wire.event('agent_delta', { text: 'Tw', round_index: 2 });
  wire.display('agent', 'One.', { chain_id: 'c', round_index: 1 });
  expect(lines().slice(1)).toEqual(['reply One. [done]', 'reply Tw [running]']);
});

it('names the origin of input spliced into a turn, and folds a compaction into one row', () => {
  const { wire, lines } = connected();
  wire.start('go');
  wire.event('turn_started', { kind: 'hook', chain_id: null });
  for (const text of ['Compacting', 'Compacted'])
    wire.display('system', text, { compaction_episode_marker: true, compaction_episode_seq: 1 });
  wire.finish('Done.');
  expect(lines()).toEqual(['turn go [done]', 'message hook', 'notice Compacted', 'reply Done. [done]']);
});

it("reads the session's cost, its detail, warnings and the other agents", () => {
  const state = {
    cost_agent: 9,
    cost_usd: 0.25,
    turn_cost_usd: null,
    cost_breakdown_session: { cache_savings: 0.1 },
    network_posture_gap: 'no backend',
    all_sessions_status: [
      { agent: 'default', turn_active: true },
      { agent: 'docs', iv_waiting: true },
      { agent: 'idle' },
    ],
  };
  expect(connected({ state }).conversation.status).toMatchObject({
    cost: 0.25,
    details: ['This session: $0.2500', 'This agent: $9.0000', 'Saved by the cache: $0.1000'],
    warnings: ['Sandbox network limits are not enforced: no backend'],
    others: [{ agent: 'docs', waiting: true }],
  });
});

it.each([
  [{ accepted: true }, undefined],
  [{ accepted: false }, 'This server has no command /tasks.'],
  [{ ran: false }, 'This server has no command /tasks.'],
])('reads the command reply %j', async (reply, hint) => {
  const { chat, wire } = connected();
  wire.respond = () => [200, reply];
  await chat.submit('/tasks');
  expect(chat.hint?.text).toBe(hint);
});

it.each([
  ['!ls -l', 'shell', { name: 'exec-attach', args: 'ls -l' }],
  ['!!ls -l', 'shell', { name: 'exec', args: 'ls -l' }],
  ['!pasted', 'typed', { type: 'user_message', text: '!pasted' }],
])('sends %s in %s mode', async (line, mode, body) => {
  const { chat, wire } = connected();
  await chat.submit(line, mode);
  expect(wire.bodies).toMatchObject([body]);
});

it.each([
  [{}, '3', 'Every agent'],
  [{ default_scope: { agent: 'default', sid: 'main' } }, '3', 'This session'],
  [{ default_scope: { agent: 'default', sid: 'main' } }, '3 global', 'Every agent'],
])('says what a rewind affects, for the request %j and /rewind %s', async (request, args, scope) => {
  const { chat, dialogs } = connected({ state: { pending_command_ui_request: request } });
  await chat.submit(`/rewind ${args}`);
  expect(dialogs.confirm.mock.calls[0][1]).toContain(scope);
});

describe('paging', () => {
  const more = (next_cursor) => ({ has_more: true, next_cursor });
  const page = (name, paging) => [200, { _reyn: { frame: 'messages', messages: exchange(name), ...paging } }];
  const asked = (lines) => lines.filter((line) => line.startsWith('turn')).map((line) => line.slice(9));

  it('fetches older pages in front, and stops where there is no cursor', async () => {
    const { chat, wire, lines, dialogs } = connected({ history: exchange('c'), paging: more('c') });
    wire.respond = ({ body }) => (body.before_root_id === 'c' ? page('b', more('b')) : page('a', more(null)));
    await chat.submit('/copy 3');
    await chat.loadAllHistory();
    expect(dialogs.copy).toHaveBeenCalledWith('reply a');
    expect([asked(lines()), wire.posts.length]).toEqual([['a', 'b', 'c'], 2]);
  });

  it('discards a page that comes after the view has moved', async () => {
    const { chat, wire, lines } = connected({ history: exchange('c'), paging: more('c') });
    wire.respond = () => new Promise((resolve) => setTimeout(resolve, 100, page('b')));
    void chat.connection.loadOlder();
    wire.event('session_attached', { agent: 'default', session_id: 'side' });
    wire.snapshot(exchange('side'), {}, more('c'));
    await pass(100);
    expect(asked(lines())).toEqual(['side']);
  });

  it('keeps older rows and their cursor when a reconnect overlaps them', async () => {
    const { chat, wire, lines } = connected({
      history: ['b', 'c', 'b'].flatMap(exchange),
      paging: more('first'),
    });
    await wire.reconnect(['b', 'd'].flatMap(exchange), {}, more('third'));
    expect(asked(lines())).toEqual(['b', 'c', 'b', 'd']);
    await chat.connection.loadOlder();
    expect(wire.bodies[0].before_root_id).toBe('first');
  });

  it('leaves no hole when the newest page merely starts with an input that was also sent earlier', async () => {
    const { chat, wire, lines } = connected({ history: ['a', 'b'].flatMap(exchange), paging: more('a') });
    await wire.reconnect([exchange('b')[0], exchange('z')[1]], {}, more('z'));
    expect(lines()).toEqual(['turn ask b', 'reply reply z']);
    await chat.connection.loadOlder();
    expect(wire.bodies[0].before_root_id).toBe('z');
  });

  it('does not take an equal message on an older page for proof that ours ran', async () => {
    const { chat, wire, queue } = connected({ history: exchange('c'), paging: more('c') });
    wire.respond = ({ body }) => (body.text ? [504, {}] : page('b', more('b')));
    await chat.submit('ask b');
    await chat.connection.loadOlder();
    await wire.reconnect(exchange('c'), {}, more('c'));
    expect(queue()).toEqual(['ask b [lost]']);
  });
});
