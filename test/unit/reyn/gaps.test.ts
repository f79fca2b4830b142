/** Reconnects at awkward moments. Most of these cases were found by the simulation. */
import { expect, it } from 'vitest';
import { connected, exchange, pass, restored } from '../../support/reyn';

const BUSY = { turn_active: true };
const call = (path, kind = 'tool_call_completed') =>
  restored('tool_call_started', 'read', { args: { path }, _result_kind: kind, _result: { result: 'x' } });

it('keeps what history omits while it agrees, and replaces from the first difference', async () => {
  const { wire, lines } = connected();
  for (const name of ['a', 'b']) {
    wire.start(`ask ${name}`, name);
    wire.display('reasoning', `why ${name}`, { chain_id: name });
    wire.finish(`reply ${name}`, name);
  }
  await wire.reconnect(['a', 'z'].flatMap(exchange));
  expect(lines().join(', ')).toBe(
    'turn ask a [done], reasoning why a, reply reply a [done], turn ask z, reply reply z',
  );
});

it('does not start a turn again for a reply that trails the snapshot', async () => {
  const { wire, lines } = connected();
  wire.event('user_submitted', { text: 'ask a', msg_id: 'm' });
  await wire.reconnect(exchange('a'));
  wire.display('agent', 'reply a', { chain_id: 'c' });
  expect(lines()).toEqual(['turn ask a', 'reply reply a']);
});

it("does not put an earlier turn's trailing reply or reasoning in the running turn", () => {
  const { wire, lines } = connected({ history: [...exchange('a'), restored('user', 'next')], state: BUSY });
  wire.display('reasoning', 'why a', { chain_id: 'a' });
  wire.display('agent', 'reply a', { chain_id: 'a' });
  expect(lines()).toEqual(['turn ask a', 'reply reply a', 'turn next [running]']);
});

it("does not settle the streaming round with an earlier round's trailing text", () => {
  const { wire, lines } = connected({ history: [...exchange('a'), call('x')], state: BUSY });
  wire.event('agent_delta', { text: 'reply', round_index: 2 });
  wire.display('agent', 'reply a', { chain_id: 'c', dispatched_tool_calls: true });
  expect(lines().slice(1)).toEqual(['reply reply a', 'tool read [done]', 'reply reply [running]']);
});

it('does not add to a finished turn when history lacks the running one, and then learns its input', async () => {
  const { wire, lines } = connected({ history: exchange('a'), state: BUSY });
  wire.event('agent_delta', { text: 'reply b', round_index: 1 });
  wire.finish('reply b');
  await pass(2_000);
  wire.snapshot(['a', 'b'].flatMap(exchange));
  expect(lines()).toEqual(['turn ask a', 'reply reply a', 'turn ask b [done]', 'reply reply b [done]']);
});

it('fetches what a gap hid once, and only when the agent is idle', async () => {
  const { wire, lines } = connected({ history: [restored('user', 'go')], state: BUSY });
  await pass(20_000);
  expect(wire.streams).toHaveLength(1);
  wire.finish('Done.');
  await pass(2_000);
  wire.snapshot([restored('user', 'go'), call('x'), restored('agent', 'Done.')]);
  await pass(60_000);
  expect([lines().slice(1), wire.streams.length]).toEqual([['tool read [done]', 'reply Done.'], 2]);
});

it('follows a turn to its end when STATE, read after history, already says idle', async () => {
  const { wire, lines } = connected();
  wire.start('go');
  await wire.reconnect([restored('user', 'go'), restored('user', 'folded in'), restored('agent', 'Done.')]);
  wire.finish('Done.');
  expect(lines().slice(1)).toEqual(['turn folded in [done]', 'reply Done.']);
});

it('shows no success for a joined chain that failed, and keeps its error out of an answered turn', () => {
  const { wire, lines, conversation } = connected({ history: exchange('a'), state: BUSY });
  wire.display('error', 'Limit.', { chain_id: 'c' });
  wire.event('turn_completed');
  wire.event('turn_settled');
  expect(lines()).toEqual(['turn ask a', 'reply reply a', 'notice Limit.']);
  expect(conversation.tree.root.last.row.text).toBe('Limit.');
});

it('leaves nothing running in a turn that another chain has displaced', () => {
  const { wire, lines } = connected();
  wire.display('agent', 'Early.', { chain_id: 'a' });
  for (const chain_id of ['b', 'a']) wire.event('tool_called', { tool: chain_id, chain_id });
  wire.event('agent_delta', { text: 'Late.', chain_id: 'b' });
  expect(lines()).toContain('reply Late.');
});

it('ends a turn on an idle snapshot, though the same prompt is still pending', async () => {
  const { wire, lines } = connected();
  wire.start('go');
  wire.ask('p', 'Run?');
  await wire.reconnect([restored('user', 'go')], { pending_intervention_head: { id: 'p' } });
  expect(lines()).toEqual(['turn go [unknown]']);
});

it("follows a hook's turn, whose work names a chain that its start and end do not", async () => {
  const { wire, lines } = connected({ history: exchange('a') });
  wire.event('turn_started', { kind: 'hook', chain_id: null });
  wire.event('turn_completed', { chain_id: 'work' });
  wire.event('turn_settled', { kind: 'hook', chain_id: null });
  wire.display('agent', 'Linted.', { chain_id: 'work' });
  await pass(5_000);
  expect(wire.streams).toHaveLength(1);
  await wire.reconnect([...exchange('a'), restored('agent', 'Linted.')]);
  expect(lines().slice(2)).toEqual(['turn hook [done]', 'reply Linted. [done]']);
});

it("takes a running cron turn's text from history, and keeps its rows", async () => {
  const { wire, lines } = connected();
  wire.event('turn_started', { kind: 'cron' });
  wire.event('tool_called', { tool: 'read' });
  await wire.reconnect([restored('user', 'nightly')], BUSY);
  expect(lines()).toEqual(['turn cron nightly [running]', 'tool read [running]']);
});

it('shows a message once when history holds an unseen turn before it', async () => {
  const { wire, lines } = connected();
  wire.start('ask b');
  wire.event('turn_completed');
  wire.event('turn_settled');
  await wire.reconnect(['a', 'b'].flatMap(exchange));
  expect(lines().filter((line) => line.startsWith('turn'))).toEqual(['turn ask a', 'turn ask b']);
});

it('finds a trailing reply in the part of its turn before a folded message', () => {
  const { wire, lines } = connected({
    history: [...exchange('a'), call('x'), restored('user', 'folded')],
    state: BUSY,
  });
  wire.event('tool_called', { tool: 'next' });
  wire.display('agent', 'reply a', { chain_id: 'c', dispatched_tool_calls: true });
  expect(lines().slice(3)).toEqual(['turn folded [running]', 'tool next [running]']);
});

it("shows a new reply that equals an earlier turn's", () => {
  const { wire, lines } = connected({ history: [...exchange('a'), restored('user', 'again')], state: BUSY });
  wire.finish('reply a');
  expect(lines().slice(2)).toEqual(['turn again [done]', 'reply reply a [done]']);
});

it('moves rows that joined a failed turn to their own, once history has it', async () => {
  const { wire, lines } = connected({ history: [restored('user', 'failed')], state: BUSY });
  wire.event('agent_delta', { text: 'reply b', round_index: 1 });
  await wire.reconnect([restored('user', 'failed'), ...exchange('b')]);
  expect(lines()).toEqual(['turn failed [unknown]', 'turn ask b', 'reply reply b']);
});

it("does not finish a cancelled turn's text with a hook's reply that begins alike", async () => {
  const { wire, lines } = connected();
  wire.start('go');
  wire.event('agent_delta', { text: 'I', round_index: 1 });
  wire.event('turn_settled');
  wire.event('turn_started', { kind: 'hook', chain_id: null });
  wire.finish('I linted.', 'work');
  await wire.reconnect([restored('user', 'go'), restored('agent', 'I linted.')]);
  expect(lines().filter((line) => line.includes('linted'))).toHaveLength(1);
});

it("does not give a hook's turn a reply that trails the snapshot", () => {
  const { wire, lines } = connected({ history: exchange('a') });
  wire.event('turn_started', { kind: 'hook', chain_id: null });
  wire.display('agent', 'reply a', { chain_id: 'a' });
  expect(lines().slice(2)).toEqual(['turn hook [running]']);
});

it("does not give a turn with no input the next turn's text", async () => {
  const { wire, lines } = connected({ history: exchange('a'), state: BUSY });
  wire.event('tool_called', { tool: 'read' });
  wire.event('turn_settled');
  wire.start('next', 'next');
  await wire.reconnect([...exchange('a'), restored('user', 'next')], BUSY);
  expect(lines().slice(2)).toEqual(['turn [cancelled]', 'tool read [cancelled]', 'turn next [running]']);
});

it("does not trust a head that ran ahead of the turn's events", async () => {
  const { wire } = connected();
  const state = { ...BUSY, pending_intervention_head: { id: 'p', prompt: 'Run?' } };
  wire.start('go');
  wire.state(state);
  await wire.reconnect([restored('user', 'go')], state);
  wire.state({ pending_intervention_head: null });
  wire.finish('Done.');
  await pass(2_000);
  expect(wire.streams).toHaveLength(3);
});

it("takes history's outcome for a call whose end was paired with its twin", async () => {
  const { wire, lines } = connected();
  wire.start('go');
  wire.event('tool_called', { tool: 'read', args: { path: 'x' } });
  wire.event('tool_failed', { tool: 'read', message: 'denied' });
  await wire.reconnect([restored('user', 'go'), call('x'), call('x', 'tool_call_failed')]);
  expect(lines().slice(1)).toEqual(['tool read [done]', 'tool read [failed]']);
});

it("keeps a timeout failed, though history's text does not show it", async () => {
  const { wire, lines } = connected();
  wire.start('go');
  wire.event('tool_called', { tool: 'read', args: { path: 'x' } });
  wire.event('tool_returned', { tool: 'read', result: { status: 'timeout' } });
  await wire.reconnect([restored('user', 'go'), call('x')]);
  expect(lines()).toEqual(['turn go [unknown]', 'tool read [failed]']);
});

it('records an answer that the stream missed in its own turn', async () => {
  const { wire, lines } = connected({ history: ['a', 'b'].flatMap(exchange) });
  const [ask, reply] = exchange('a');
  const record = restored('intervention_resolved', 'Run?', { intervention_id: 'p', _answer_label: 'yes' });
  await wire.reconnect([ask, record, reply, ...exchange('b')]);
  expect(lines().indexOf('answer Run? [done]')).toBeLessThan(lines().indexOf('turn ask b'));
  expect(lines()).toHaveLength(5);
});
