import { afterEach, describe, expect, test, vi } from 'vitest';
import { NetError } from '../../../src/net/http';
import { ending, openAgui, played, spinning, transcript } from '../../support/aguiChat';
import { call, finished, pause, result, run, started, text } from '../../support/aguiEvents';

const failure = { type: 'RUN_ERROR', message: 'no', code: 'E1' };
const queueOf = (conversation) =>
  [...conversation.queue.values()].map(({ text, state }) => `${text} ${state}`);
const lastSent = (agent) => agent.requests.at(-1).messages.at(-1).content;

afterEach(() => vi.useRealTimers());

describe('endings', () => {
  test.each([
    ['done', [finished()]],
    ['waiting', [pause({ id: 'i', reason: 'approval' })]],
    ['cancelled', [finished({ outcome: { type: 'cancelled' } })]],
    ['failed', [failure]],
    ['failed', [finished(), failure]],
    ['truncated', []],
    ['truncated', [finished(), started]],
    ['broken', [started, finished()]],
    ['broken', [pause()]],
    ['unknown', [finished({ outcome: { type: 'paused' } })]],
  ])('%s keeps what came, is stored, and lets the next message go', async (state, events) => {
    const open = await played(started, text('m', 'hi'), call('c', 'ls'), events);
    expect(transcript(open.conversation).slice(0, 2)).toEqual([`turn go [${state}]`, 'reply hi']);
    expect(spinning(open.conversation)).toEqual([]);
    expect(open.conversation.status.busy).toBe(false);
    const shown = transcript(open.conversation);
    if (state === 'waiting') await open.chat.answer('i', { choice: 'reject' });
    else await open.chat.submit('next');
    expect(open.agent.requests).toHaveLength(2);
    await open.agent.refuse(400);
    expect(transcript((await open.reopen()).conversation)).toEqual(shown);
  });

  test('an error may open the stream', async () => {
    const { conversation } = await played(failure);
    expect(transcript(conversation)).toEqual(['turn go [failed]', 'error no (E1)']);
  });

  test('a stream that stays open after its run is closed', async () => {
    const { conversation, chat, agent } = await openAgui();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    await chat.submit('go');
    agent.emit(run(), started);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(agent.aborted()).toBe(false);
    agent.emit(finished());
    await vi.advanceTimersByTimeAsync(5_000);
    expect([agent.aborted(), ending(conversation), conversation.status.busy]).toEqual([true, 'done', false]);
  });

  test('Stop closes the request, and claims no more than that', async () => {
    const { conversation, chat, agent, reopen } = await openAgui();
    await chat.submit('go');
    agent.emit(started, call('c', 'ls'), text('m', 'hal').slice(0, 2));
    chat.connection.stop();
    expect(agent.aborted()).toBe(true);
    await agent.close();
    const expected = [
      'turn go [abandoned]',
      'tool ls {} [unknown]',
      'reply hal',
      expect.stringContaining('may still be working'),
    ];
    expect(transcript(conversation)).toEqual(expected);
    expect(conversation.status.busy).toBe(false);
    expect(transcript((await reopen()).conversation)).toEqual(expected);
  });
});

describe('the next request', () => {
  test('answers each leftover call with an error, right after its message', async () => {
    const parent = { parentMessageId: 'm' };
    const { chat, agent } = await played(
      run(call('a', 'ls', '{}', parent), call('b', 'ls', '{}', parent), text('n', 'hi'), result('a', 'ok')),
    );
    await chat.submit('next');
    expect(agent.requests[1].messages.slice(1)).toMatchObject([
      { id: 'm' },
      { role: 'tool', toolCallId: 'a', content: 'ok' },
      { role: 'tool', toolCallId: 'b', error: expect.any(String) },
      { id: 'n' },
      { role: 'user', content: 'next' },
    ]);
  });

  test('leaves an interrupted call open, and a late result replaces our error', async () => {
    const { chat, agent, thread } = await played(
      started,
      call('a', 'delegate'),
      call('b', 'rm'),
      pause({ id: 'i', reason: 'tool_call', toolCallId: 'b' }),
    );
    await chat.answer('i', { choice: 'approve' });
    const results = (messages) => messages.filter(({ role }) => role === 'tool');
    expect(results(agent.requests[1].messages)).toMatchObject([{ toolCallId: 'a' }]);
    await agent.reply(run(result('b', 'B'), result('a', 'A')));
    expect(results((await thread()).messages).map(({ content }) => content)).toEqual(['A', 'B']);
  });

  test('carries no half-written arguments, which providers refuse', async () => {
    const { conversation, chat, agent } = await played(started, call('c', 'ls', '{"pa').slice(0, 2));
    await chat.submit('next');
    expect(agent.requests[1].messages[1].toolCalls[0].function.arguments).toBe('{}');
    expect(transcript(conversation)[1]).toBe('tool ls {"pa [unknown]');
  });

  test('carries images as parts', async () => {
    const { conversation, chat, agent, say } = await openAgui();
    chat.attachImage('shot', { mediaType: 'image/png', data: 'AAAA' });
    await say('look', run());
    expect(lastSent(agent)).toEqual([
      { type: 'text', text: 'look' },
      { type: 'image', source: { type: 'data', value: 'AAAA', mimeType: 'image/png' } },
    ]);
    expect(transcript(conversation)).toEqual(['turn look\n[image: image/png] [done]']);
  });
});

describe('the local queue', () => {
  test('runs messages one at a time, in order; a cancelled one returns to the composer', async () => {
    const { conversation, chat, agent } = await openAgui();
    for (const message of ['one', 'two', 'three']) await chat.submit(message);
    agent.emit(started);
    expect(queueOf(conversation)).toEqual(['two waiting', 'three waiting']);
    chat.connection.cancelQueued([...conversation.queue.keys()][0]);
    expect(chat.draft).toBe('two');
    await agent.reply(finished());
    await agent.reply(run());
    expect(transcript(conversation)).toEqual(['turn one [done]', 'turn three [done]']);
    expect(agent.requests).toHaveLength(2);
  });

  test('waits behind a prompt, and is never taken as its answer', async () => {
    const { chat, agent } = await played(started, pause({ id: 'i', reason: 'input' }));
    await chat.submit('later');
    expect(agent.requests).toHaveLength(1);
    await chat.answer('i', { text: 'blue' });
    expect(lastSent(agent)).toBe('go');
    await agent.reply(run());
    expect(lastSent(agent)).toBe('later');
  });

  test.each([
    ['refused', (agent) => agent.refuse(422, { detail: 'bad input' })],
    ['refused', (agent) => agent.refuse(404)],
    ['refused', (agent) => agent.fail(new NetError('ECONNREFUSED', false))],
    ['unconfirmed', (agent) => agent.fail(new NetError('ECONNRESET', true))],
    ['unconfirmed', (agent) => agent.refuse(504)],
  ])('a message that is %s stays out of the thread until it is resent', async (state, fail) => {
    const { conversation, chat, agent } = await openAgui();
    await chat.submit('one');
    await chat.submit('two');
    await fail(agent);
    expect(queueOf(conversation)).toEqual([`one ${state}`, 'two refused']);
    expect([transcript(conversation), agent.requests.length]).toEqual([[], 1]);
    chat.settle([...conversation.queue.keys()][0], 'resend');
    expect(agent.requests[1].messages).toMatchObject([{ content: 'one' }]);
  });
});
