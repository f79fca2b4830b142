import { describe, expect, test } from 'vitest';
import {
  arrivalOrder,
  ending,
  notices,
  openAgui,
  played,
  spinning,
  transcript,
} from '../../support/aguiChat';
import { call, finished, result, run, snapshot, started, text, thought } from '../../support/aguiEvents';
import { rowsOf } from '../../support/chat';

const activity = (content, more = {}) => ({
  type: 'ACTIVITY_SNAPSHOT',
  messageId: 'a',
  activityType: 'search',
  content,
  ...more,
});
const activityDelta = (...patch) => ({
  type: 'ACTIVITY_DELTA',
  messageId: 'a',
  activityType: 'search',
  patch,
});

describe('messages', () => {
  test('each role shows as its own kind of row', async () => {
    const roles = ['assistant', 'user', 'system', 'developer'];
    const { conversation } = await played(run(...roles.map((role) => text(role, 'hi', { role }))));
    expect(transcript(conversation)).toEqual([
      'turn go [done]',
      'reply hi',
      'message hi',
      'system hi',
      'developer hi',
    ]);
  });

  test('a closed id that starts again appends', async () => {
    const { conversation } = await played(run(text('m', 'one '), text('m', 'two')));
    expect(transcript(conversation)).toEqual(['turn go [done]', 'reply one two']);
  });

  test("a reply that continues an earlier turn's message does not spin after a cut", async () => {
    const { conversation, say } = await played(run(text('m', 'one ')));
    await say('more', started, text('m', 'two').slice(0, 2));
    expect(spinning(conversation)).toEqual([]);
  });

  test('reasoning shows once, though its span shares its id', async () => {
    const span = (type) => ({ type, messageId: 'r' });
    const { conversation } = await played(
      run(span('REASONING_START'), thought('r', 'hmm'), span('REASONING_END'), text('m', 'yes')),
    );
    expect(transcript(conversation)).toEqual(['turn go [done]', 'reasoning hmm', 'reply yes']);
  });

  test('a reply that reuses the id of its reasoning is not folded away with it', async () => {
    const { conversation } = await played(run(thought('m', 'hmm'), text('m', 'yes')));
    expect(transcript(conversation)).toEqual(['turn go [done]', 'reasoning hmm', 'reply yes']);
  });

  test('metadata and encrypted values go back to the agent and are not shown', async () => {
    const sealed = (subtype, entityId) => ({
      type: 'REASONING_ENCRYPTED_VALUE',
      subtype,
      entityId,
      encryptedValue: `sealed ${entityId}`,
    });
    const [start, content, end] = text('m', 'hi', { metadata: { a: 1, b: 1 } });
    const { conversation, agent, chat } = await played(
      run([start, content, { ...end, metadata: { b: 2 } }], call('c', 'ls', '{}', { parentMessageId: 'm' }), [
        sealed('message', 'm'),
        sealed('tool-call', 'c'),
        sealed('message', 'nobody'),
      ]),
    );
    await chat.submit('next');
    expect(agent.requests[1].messages[1]).toMatchObject({
      metadata: { a: 1, b: 2 },
      encryptedValue: 'sealed m',
      toolCalls: [{ encryptedValue: 'sealed c' }],
    });
    expect(notices(conversation, 'warning')).toHaveLength(1);
    expect(transcript(conversation).join()).not.toContain('sealed');
  });
});

describe('calls', () => {
  test('interleaved calls are kept apart by id, and results find their own', async () => {
    const [[startA, , endA], [startB, , endB]] = [call('a', 'read'), call('b', 'write')];
    const args = (toolCallId, delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta });
    const { conversation } = await played(
      run(startA, startB, args('a', '[1'), args('b', '[2'), args('a', ']'), args('b', ']'), endB, endA, [
        result('b', 'B'),
        result('a', 'A'),
      ]),
    );
    expect(rowsOf(conversation).slice(1)).toMatchObject([
      { text: 'read', args: '[1]', result: 'A', state: 'done' },
      { text: 'write', args: '[2]', result: 'B', state: 'done' },
    ]);
  });

  test.each([
    ['Error: no', 'failed'],
    ['{"error":"no"}', 'failed'],
    ['{"isError":true}', 'failed'],
    ['{"error":null}', 'done'],
    ['No error', 'done'],
  ])('the result %s shows as %s', async (content, state) => {
    const { conversation } = await played(run(call('c', 'ls'), result('c', content)));
    expect(rowsOf(conversation)[1].state).toBe(state);
  });

  test('media in a result is named', async () => {
    const image = { type: 'image', source: { type: 'data', value: 'AAAA', mimeType: 'image/png' } };
    const { conversation } = await played(
      run(call('c', 'shot'), result('c', [{ type: 'text', text: 'here' }, image])),
    );
    expect(rowsOf(conversation)[1].result).toBe('here\n[image: image/png]');
  });

  test('a result that comes twice is kept once', async () => {
    const { thread } = await played(run(call('c', 'ls'), result('c', 'old'), result('c', 'new')));
    expect((await thread()).messages.slice(2)).toMatchObject([{ content: 'new' }]);
  });

  test("a result under its caller's message id does not take that message's text", async () => {
    const { thread } = await played(
      run(
        call('c', 'ls', '{}', { parentMessageId: 'm' }),
        result('c', 'ok', { messageId: 'm' }),
        text('m', 'hi'),
      ),
    );
    expect((await thread()).messages.slice(1)).toMatchObject([{ content: 'hi' }, { content: 'ok' }]);
  });

  test('a call id that a later turn uses again is a new call', async () => {
    const { conversation, say } = await played(run(call('c', 'ls', '[1]'), result('c', 'one')));
    await say('again', run(call('c', 'ls', '[2]'), result('c', 'two')));
    const calls = rowsOf(conversation).filter(({ kind }) => kind === 'tool');
    expect(calls).toMatchObject([
      { args: '[1]', result: 'one' },
      { args: '[2]', result: 'two' },
    ]);
  });

  test('a call that is announced again keeps its arguments until new ones come', async () => {
    const [start, , end] = call('c', 'ls');
    const { thread } = await played(run(call('c', 'ls', '[1]'), call('c', 'ls', '[2]'), start, end));
    expect((await thread()).messages[1].toolCalls).toMatchObject([{ function: { arguments: '[2]' } }]);
  });

  test('long arguments are whole even when the stream is cut inside them', async () => {
    const [start, args] = call('c', 'write', 'x'.repeat(900));
    const { conversation } = await played(started, start, args, args, args);
    expect(rowsOf(conversation)[1].args).toHaveLength(2700);
  });
});

describe('activities and steps', () => {
  test('an activity changes where it first came, and is not sent back', async () => {
    const { conversation, chat, agent } = await played(
      run(activity({ n: 0 }), text('m', 'hi'), activityDelta({ op: 'replace', path: '/n', value: 2 }), [
        activity({ n: 9 }, { replace: false }),
      ]),
    );
    expect(transcript(conversation)).toEqual(['turn go [done]', 'activity search {"n":2}', 'reply hi']);
    await chat.submit('next');
    expect(agent.requests[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user']);
  });

  test('a delta for an unknown activity only warns', async () => {
    const { conversation } = await played(run(activityDelta({ op: 'add', path: '/n', value: 1 })));
    expect(notices(conversation, 'warning')).toHaveLength(1);
    expect(ending(conversation)).toBe('done');
  });

  test('a step runs, names what is awaited, and ends', async () => {
    const { conversation, chat, agent } = await openAgui();
    await chat.submit('go');
    agent.emit(started, { type: 'STEP_STARTED', stepName: 'plan' });
    expect(transcript(conversation)[1]).toBe('step plan [running]');
    expect(conversation.status.waitingOn).toBe('plan');
    await agent.reply({ type: 'STEP_FINISHED', stepName: 'plan' }, finished());
    expect(transcript(conversation)[1]).toBe('step plan [done]');
    expect(conversation.status.waitingOn).toBeUndefined();
  });
});

describe('a messages snapshot', () => {
  test('replaces by id, drops what it omits, and keeps our reasoning and activities', async () => {
    const { conversation, chat, agent } = await openAgui();
    await chat.submit('go');
    const said = (id, content) => ({ id, role: 'assistant', content });
    const messages = [agent.requests[0].messages[0], said('new', 'added'), said('one', 'final')];
    await agent.reply(
      run(
        thought('r', 'hmm'),
        activity({}),
        text('one', 'draft'),
        text('two', 'gone'),
        snapshot(...messages),
      ),
    );
    expect(transcript(conversation)).toEqual([
      'turn go [done]',
      'reasoning hmm',
      'activity search {}',
      'reply final',
      'reply added',
    ]);
  });

  test('puts a result that only it holds right after its call', async () => {
    const toolCalls = [{ id: 'c', type: 'function', function: { name: 'ls', arguments: '{}' } }];
    const { thread } = await played(
      run(
        call('c', 'ls'),
        text('m', 'hi'),
        snapshot(
          { id: 'c', role: 'assistant', toolCalls },
          { id: 'r', role: 'tool', toolCallId: 'c', content: 'ok' },
          { id: 'm', role: 'assistant', content: 'hi' },
        ),
      ),
    );
    expect((await thread()).messages.map(({ id }) => id)).toEqual(['c', 'r', 'm']);
  });

  test('keeps how earlier turns ended, and a message that is streaming goes on', async () => {
    const { conversation, chat, agent } = await played(started, { type: 'RUN_ERROR', message: 'no' });
    await chat.submit('again');
    const [start, content, end] = text('m', 'ab');
    const sofar = snapshot(...agent.requests[1].messages, { id: 'm', role: 'assistant', content: 'ab' });
    await agent.reply(run(start, content, sofar, content, end));
    expect(transcript(conversation)).toEqual([
      'turn go [failed]',
      'error no',
      'turn again [done]',
      'reply abab',
    ]);
  });
});

describe('the rest', () => {
  test('custom and raw events show in arrival order only', async () => {
    const { conversation } = await played(
      run({ type: 'CUSTOM', name: 'ping', value: 1 }, { type: 'RAW', event: null, source: 'llm' }),
    );
    expect(transcript(conversation)).toEqual(['turn go [done]']);
    expect(arrivalOrder(conversation).slice(1, 3)).toEqual([
      'custom {"name":"ping","value":1}',
      'raw {"event":null,"source":"llm"}',
    ]);
  });

  test('an unknown event warns, and an unknown field is ignored', async () => {
    const { conversation } = await played(run({ type: 'HOLOGRAM' }, text('m', 'hi', { colour: 'red' })));
    expect(transcript(conversation)).toEqual([
      'turn go [done]',
      expect.stringMatching(/^warning .*HOLOGRAM/),
      'reply hi',
    ]);
  });

  test("a run's result, usage and model show", async () => {
    const usage = [
      { model: 'small', inputTokens: 5, outputTokens: 1 },
      { inputTokens: 2, outputTokens: 2 },
    ];
    const { conversation } = await played(started, finished({ result: 42, usage }));
    expect(transcript(conversation)).toEqual(['turn go [done]', 'result 42']);
    expect(conversation.tree.lastTurn.row.usage).toEqual({ input: 7, output: 3 });
    expect(conversation.status.model).toBe('small');
  });

  test.each([[undefined], [[{ inputTokens: 5, outputTokens: 1 }, { totalTokens: 900 }]]])(
    'usage that is missing in whole or in part is unknown: %j',
    async (usage) => {
      const { conversation } = await played(started, finished({ usage }));
      expect(conversation.tree.lastTurn.row.usage).toBeNull();
    },
  );
});
