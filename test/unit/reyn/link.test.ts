import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connected, connecting, exchange, never, pass, YES_NO } from '../../support/reyn';

const typesOf = (wire) => wire.bodies.map(({ type }) => type);

describe('the heartbeat', () => {
  it('goes every 25 s, on a stream that stays open through idle hours', async () => {
    const { wire } = connected();
    await pass(24_999);
    expect(wire.posts).toEqual([]);
    await pass(2 * 3_600_000 - 24_999);
    expect(typesOf(wire)).toEqual(Array(288).fill('heartbeat'));
    expect(wire.streams).toHaveLength(1);
  });

  it.each([
    [200, ['slash_command']],
    [400, ['slash_command', 'heartbeat']],
  ])('is skipped only when another POST landed (%i)', async (status, types) => {
    const { chat, wire } = connected();
    await pass(20_000);
    wire.respond = ({ body }) => [body.name ? status : 200, {}];
    await chat.submit('/cost');
    await pass(20_000);
    expect(typesOf(wire)).toEqual(types);
  });

  it.each([
    ['2', 12],
    ['0', 1],
    ['soon', 1],
  ])('takes REYN_AGUI_HEARTBEAT_INTERVAL_S=%s', async (seconds, count) => {
    vi.stubEnv('REYN_AGUI_HEARTBEAT_INTERVAL_S', seconds);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { wire } = connected();
    await pass(25_000);
    expect(wire.posts).toHaveLength(count);
  });

  it('stops, with every other timer, when the chat closes', async () => {
    const { chat, wire } = connected();
    wire.respond = never;
    wire.start('go');
    await chat.submit('hello');
    chat.connection.stop();
    await chat.dispose();
    await pass(1_000);
    expect([vi.getTimerCount(), wire.last.signal.aborted]).toEqual([0, true]);
  });
});

describe('a dead stream is replaced after', () => {
  const sleep = () => vi.setSystemTime(Date.now() + 120_000);
  it.each([
    ['a heartbeat with no reply', ({ wire }) => ((wire.respond = never), pass(35_000))],
    ['a clock jump', ({ chat }) => (sleep(), chat.connection.wake())],
    ['a reply that waited out a sleep', ({ chat }) => [chat.submit('/cost'), sleep()][0]],
    ['a message with no echo', ({ chat }) => chat.submit('hello').then(() => pass(10_000))],
    ['an answer with no echo', ({ chat }) => chat.answer('p', { choice: 'yes' }).then(() => pass(10_000))],
    ['a Stop with no effect', ({ chat }) => (chat.connection.stop(), pass(10_000))],
    [
      'a Stop that is pressed again and again',
      async ({ chat }) => {
        for (let press = 0; press < 3; press++) await (chat.connection.stop(), pass(4_000));
      },
    ],
    [
      'a session switch with no echo',
      ({ chat, wire }) => {
        wire.respond = () => [200, { switched: true }];
        return chat.run('/session switch side').then(() => pass(10_000));
      },
    ],
  ])('%s', async (_, act) => {
    const made = connected();
    const { conversation, wire } = made;
    wire.start('go');
    wire.ask('p', 'Run?', YES_NO);
    await act(made);
    const [old, fresh] = wire.streams;
    expect(fresh.id).not.toBe(old.id);
    expect([conversation.status.link, old.signal.aborted]).toEqual(['reconnecting', false]);
    wire.snapshot();
    expect([conversation.status.link, old.signal.aborted]).toEqual(['connected', true]);
  });
});

it('tries many times inside the grace window, and backs off when streams die at once', async () => {
  const { wire } = connected();
  for (let elapsed = 0; elapsed < 20_000; elapsed += 100) {
    wire.last.close();
    await pass(100);
  }
  expect(wire.streams).toHaveLength(9);
});

it.each([
  [401, { error: 'authentication required' }, 'token', 'current token'],
  [404, { error: "agent 'default' not found" }, 'agent', 'no agent named'],
  [404, { detail: 'Not Found' }, 'wrongServer', 'not a Reyn server'],
  [302, {}, 'wrongServer', 'not followed'],
])('gives up on %i %j, with a next step', async (status, body, kind, words) => {
  const { conversation, wire } = connecting();
  wire.last.close([status, body]);
  await pass(60_000);
  expect(conversation.status).toMatchObject({
    link: 'failed',
    problem: { kind, message: expect.stringContaining(words) },
  });
  expect(wire.streams).toHaveLength(1);
});

describe('while one stream replaces another', () => {
  function overlapping() {
    const made = connected();
    const { wire, chat } = made;
    vi.setSystemTime(Date.now() + 120_000);
    chat.connection.wake();
    const fresh = wire.streams.pop();
    wire.start('go');
    wire.finish('Done.');
    wire.streams.push(fresh);
    return made;
  }

  it('a turn that both deliver shows once, though the new snapshot predates it', () => {
    const { wire, lines } = overlapping();
    wire.snapshot();
    wire.start('go');
    wire.finish('Done.');
    expect(lines()).toEqual(['turn go [done]', 'reply Done. [done]']);
  });

  it("the old one's events still count if the new one fails", async () => {
    const { wire, lines } = overlapping();
    wire.last.close();
    await pass();
    expect(lines()).toEqual(['turn go [done]', 'reply Done. [done]']);
  });
});

describe('limits', () => {
  it('an oversized history costs only the history, with one notice and no reconnect', async () => {
    const { conversation, wire, lines } = connecting();
    wire.last.onOversize();
    wire.send({ frame: 'state', snapshot: {} });
    wire.start('go');
    wire.ask('p', 'Run?', YES_NO);
    await pass(120_000);
    expect(lines()).toEqual([expect.stringContaining('history is larger'), 'turn go [running]']);
    expect([conversation.status.link, conversation.prompts.size, wire.streams.length]).toEqual([
      'connected',
      1,
      1,
    ]);
  });

  it.each([
    ['an oversized', (stream) => stream.onOversize()],
    ['a malformed', (stream) => stream.onEvent('{"_reyn":')],
    ['a deeply nested', (stream) => stream.onEvent(`{"_reyn":${'['.repeat(1e5)}${']'.repeat(1e5)}}`)],
  ])('%s event costs only itself', async (_, spoil) => {
    const { wire, lines } = connected({ history: exchange('a') });
    spoil(wire.last);
    wire.display('system', 'Still here.');
    await pass(120_000);
    expect(lines().slice(2)).toEqual([expect.stringContaining('was skipped'), 'notice Still here.']);
    expect(wire.streams).toHaveLength(1);
  });

  it('an oversized message stays in the composer', async () => {
    const { chat, wire } = connected();
    await chat.submit('x'.repeat(1_000_001));
    expect([chat.draft.length, wire.posts, chat.hint.level]).toEqual([1_000_001, [], 'error']);
  });
});
