/** A server that does exactly what Reyn's transport document says, where the real one differs. */
import { expect, it } from 'vitest';
import { connecting, pass } from '../../support/reyn';

function documented() {
  const made = connecting();
  made.wire.send({ frame: 'messages', messages: [] });
  made.wire.send({
    frame: 'state',
    snapshot: { attached_name: 'default', model: 'standard', cost_agent: 0.5, queue: [], turn_active: false },
  });
  return made;
}

it('takes the whole text from the END, with one reply for the turn and no round numbers', () => {
  const { wire, lines } = documented();
  wire.start('go');
  wire.last.onEvent('{"messageId":"m","role":"assistant"}');
  wire.event('agent_delta', { text: 'Hel' });
  wire.event('agent_delta', { text: 'lo' });
  expect(lines()).toEqual(['turn go [running]', 'reply Hello [running]']);
  wire.display('agent', 'Hello!', { chain_id: 'c' });
  wire.event('turn_completed');
  wire.event('turn_settled');
  expect(lines()).toEqual(['turn go [done]', 'reply Hello! [done]']);
});

it('places frames that name no chain in the running turn, around its calls', () => {
  const { wire, lines } = documented();
  const chainless = { chain_id: undefined };
  wire.start('go');
  wire.display('reasoning', 'Hmm.');
  wire.event('agent_delta', { ...chainless, text: 'First.' });
  wire.event('tool_called', { ...chainless, tool: 'grep' });
  wire.event('tool_failed', { ...chainless, tool: 'grep' });
  wire.event('agent_delta', { ...chainless, text: 'Sec' });
  wire.display('agent', 'Second.');
  wire.event('turn_completed', chainless);
  wire.event('turn_settled', chainless);
  expect(lines().join(', ')).toBe(
    'turn go [done], reasoning Hmm., reply First., tool grep [failed], reply Second. [done]',
  );
});

it('ends a turn and its calls on turn_cancelled', () => {
  const { wire, lines } = documented();
  wire.start('go');
  wire.event('tool_called', { tool: 'exec' });
  wire.event('turn_cancelled');
  expect(lines()).toEqual(['turn go [cancelled]', 'tool exec [cancelled]']);
});

it('keeps a prompt with no head in STATE until its result, a denial included', async () => {
  const { conversation, wire, lines } = documented();
  wire.display('intervention', 'Name?', { intervention_id: 'p' });
  wire.send(
    { frame: 'intervention_tool', intervention_id: 'p' },
    { toolCallId: 'p', args: { prompt: 'Name?' } },
  );
  wire.state({ cost_agent: 1 });
  await pass(5_000);
  expect([[...conversation.prompts.keys()], wire.streams.length]).toEqual([['p'], 1]);
  wire.send({ frame: 'intervention_tool_result', intervention_id: 'p', status: 'denied' });
  expect([conversation.prompts.size, lines()]).toEqual([0, ['answer Name? [cancelled]']]);
});

it('returns a rejected answer to the composer, to be sent as a turn', async () => {
  const { chat, wire } = documented();
  wire.display('intervention', 'Name?', { intervention_id: 'p' });
  wire.respond = () => [409, { answered: false, reason: 'no match' }];
  await expect(chat.answer('p', { text: 'billing' })).rejects.toThrow('no longer waiting');
  expect(chat.draft).toBe('billing');
});

it('shows a message once when a queue that names no senders lists it ahead of the reply', async () => {
  const { chat, wire, queue } = documented();
  wire.respond = () => new Promise((resolve) => setTimeout(resolve, 100, [200, { msg_id: 'm' }]));
  await chat.submit('hello');
  wire.state({ queue: [{ msg_id: 'm', chain_id: 'c', text: 'hello' }] });
  expect(queue()).toEqual(['hello [sending]']);
  await pass(100);
  expect(queue()).toEqual(['hello [queued]']);
});

it('merges STATE, leaves what it lacks unknown, and reports a halt', () => {
  const { conversation, wire } = documented();
  wire.state({ waiting_on: 'Thinking' });
  wire.event('session_halted', { reason: 'durability_failure' });
  expect(conversation.status).toMatchObject({
    model: 'standard',
    cost: 0.5,
    tokens: undefined,
    waitingOn: 'Thinking',
    halted: 'durability_failure',
  });
});

it('shows an unknown kind as a line, and ignores unknown signals, events and frames', () => {
  const { wire, lines, dialogs } = documented();
  wire.display('weather', 'Sunny.');
  wire.display('__future__', 'hidden');
  wire.display('__copy_last_reply__', '');
  wire.event('future');
  wire.send({ frame: 'future' });
  expect(lines()).toEqual(['notice Sunny.']);
  expect(dialogs.copy).not.toHaveBeenCalled();
});
