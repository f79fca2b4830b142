import { describe, expect, it } from 'vitest';
import { NetError } from '../../../src/net/http';
import { connected, never, pass, YES_NO } from '../../support/reyn';

const ENDINGS = [
  ['delivered', 'a 200', () => [200, { msg_id: 'm', answered: true, ran: true, seized: true }]],
  ['refused', 'a 400', () => [400, { error: 'nope' }]],
  ['refused', 'a socket that never opened', () => Promise.reject(new NetError('nope', false))],
  ['unconfirmed', 'silence', never],
  ['unconfirmed', 'a reset', () => Promise.reject(new NetError('ECONNRESET', true))],
  ['unconfirmed', "a gateway's timeout", () => [504, {}]],
];

/** For each POST: how it is made, and what the user is shown for each outcome. */
const POSTS = {
  user_message: {
    act: ({ chat }) => chat.submit('hello'),
    shown: ({ conversation }) =>
      [...conversation.queue.values()].map((item) => `${item.state} ${item.reason}`).at(-1),
    delivered: /^queued/,
    refused: /^refused nope/,
    unconfirmed: /^unconfirmed/,
  },
  TOOL_CALL_RESULT: {
    act: ({ chat }) => chat.answer('p', { choice: 'yes' }),
    shown: ({ conversation, lines }) => conversation.prompts.get('p')?.problem ?? lines().at(-1),
    delivered: /^answer Run\? \[done\]/,
    refused: /not taken: nope/,
    unconfirmed: /No confirmation/,
  },
  cancel_inflight: {
    act: ({ chat }) => chat.connection.stop(),
    shown: ({ chat, conversation }) => conversation.status.stopping ?? chat.hint.text,
    delivered: /asked|silent/,
    refused: /Could not stop: nope/,
    unconfirmed: /silent/,
  },
  cancel_queued: { act: ({ chat }) => chat.connection.cancelQueued('server:q') },
  slash_command: { act: ({ chat }) => chat.run('/cost') },
  seize: { act: ({ chat }) => chat.connection.seize(), delivered: /in control/ },
};
const TOLD = { delivered: /^$/, refused: /nope/, unconfirmed: /No confirmation/ };

describe.each(Object.entries(POSTS))('%s', (type, post) => {
  it.each(ENDINGS)('is %s after %s, and is sent once', async (outcome, _, respond) => {
    const made = connected();
    const { chat, wire } = made;
    wire.start('go');
    wire.ask('p', 'Run?', YES_NO);
    wire.event('user_submitted', { text: 'theirs', msg_id: 'q', chain_id: 'q' });
    wire.respond = respond;
    let thrown;
    Promise.resolve(post.act(made)).catch(({ message }) => (thrown = message));
    await pass();
    if (outcome === 'delivered') wire.event('user_submitted', { text: 'hello', msg_id: 'm', chain_id: 'm' });
    await pass(11_000);
    expect(post.shown?.(made) ?? thrown ?? chat.hint?.text ?? '').toMatch(post[outcome] ?? TOLD[outcome]);
    expect(wire.bodies.map((body) => body.type ?? 'seize')).toEqual([type]);
  });
});

it('sends messages in order, one at a time', async () => {
  const { chat, wire, queue } = connected();
  wire.respond = ({ body }) =>
    new Promise((resolve) => setTimeout(resolve, 100, [200, { msg_id: body.text }]));
  for (const text of ['a', 'b', 'c']) await chat.submit(text);
  expect(queue()).toEqual(['a [sending]', 'b [waiting]', 'c [waiting]']);
  await pass(150);
  expect(wire.bodies.map(({ text }) => text)).toEqual(['a', 'b']);
});

describe('a queued message', () => {
  async function queued() {
    const made = connected();
    made.wire.respond = () => [200, { msg_id: 'm' }];
    await made.chat.submit('later');
    await pass();
    made.wire.event('user_submitted', { text: 'later', msg_id: 'm' });
    return { ...made, id: [...made.conversation.queue.keys()][0] };
  }

  it('returns to the composer only once the server confirms the cancel', async () => {
    const { chat, wire, queue, id } = await queued();
    await chat.connection.cancelQueued(id);
    expect([chat.draft, queue()]).toEqual(['', ['later [queued]']]);
    wire.event('inbox_cancel', { msg_id: 'm' });
    expect([chat.draft, queue()]).toEqual(['later', []]);
  });

  it('keeps its text when another client cancels it', async () => {
    const { wire, queue } = await queued();
    wire.event('inbox_cancel', { msg_id: 'm' });
    expect(queue()).toEqual(['later [refused]']);
  });

  it('is not resent by a click that comes after its echo', async () => {
    const { chat, wire, id } = await queued();
    chat.settle(id, 'resend');
    await pass();
    expect(wire.posts).toHaveLength(1);
  });

  it('may not have run after a restart, and goes again only when asked', async () => {
    const { chat, wire, queue, id } = await queued();
    await wire.reconnect();
    await pass(5_000);
    expect([queue(), wire.posts.length]).toEqual([['later [lost]'], 1]);
    chat.settle(id, 'resend');
    expect(wire.bodies.map(({ text }) => text)).toEqual(['later', 'later']);
  });
});
