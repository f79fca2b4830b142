/** Interrupts of a server that is not recognised, and what every dialect shares. */
import { afterEach, describe, expect, test, vi } from 'vitest';
import { openAgui, played, transcript } from '../../support/aguiChat';
import { call, finished, pause, result, run, started, state, text } from '../../support/aguiEvents';
import { posted } from '../../support/chat';
import { asked, form, labels } from '../../support/interrupts';

const approval = (id, more = {}) => ({ id, reason: 'approval', ...more });
const failure = { type: 'RUN_ERROR', message: 'No such interrupt' };

afterEach(() => vi.useRealTimers());

describe('an approval', () => {
  test.each([
    ['approve', { status: 'resolved', payload: { approved: true } }, 'Approved', 'running'],
    ['reject', { status: 'cancelled' }, 'Rejected', 'cancelled'],
  ])('shows its call, and %s resumes by id', async (choice, entry, shown, callState) => {
    const { conversation, chat, agent } = await played(
      started,
      call('c', 'rm', '{"path":"a"}'),
      pause({ id: 'i', reason: 'tool_call', toolCallId: 'c' }),
    );
    const prompt = conversation.prompts.get('i');
    expect(prompt).toMatchObject({
      question: 'Run rm?',
      detail: undefined,
      args: 'path: a',
      input: undefined,
    });
    expect(labels(prompt)).toEqual(['Approve', 'Reject']);
    expect(transcript(conversation)).toEqual(['turn go [waiting]', 'tool rm {"path":"a"} [waiting]']);
    await chat.answer('i', { choice });
    expect(agent.requests[1].resume).toEqual([{ interruptId: 'i', ...entry }]);
    agent.emit(started, text('m', 'So'));
    expect(transcript(conversation)).toEqual([
      'turn go [running]',
      `tool rm {"path":"a"} [${callState}]`,
      `answer Run rm? ${shown} [done]`,
      'reply So',
    ]);
    await expect(chat.answer('i', { choice })).rejects.toThrow('no longer');
  });

  test('that was rejected does not show its call as a success when a result comes', async () => {
    const open = await played(started, call('c', 'rm'), pause(approval('i', { toolCallId: 'c' })));
    await open.chat.answer('i', { choice: 'reject' });
    await open.agent.reply(started, call('c', 'rm'), result('c', 'Denied.'), finished());
    expect(transcript(open.conversation)[1]).toBe('tool rm {} [unknown]');
    expect(transcript((await open.reopen()).conversation)).toEqual(transcript(open.conversation));
  });

  test.each([
    [{ responseSchema: { type: 'boolean' } }, true],
    [form({ ok: { type: 'boolean' } }), { ok: true }],
    [
      form({ dryRun: { type: 'boolean' }, confirmed: { type: 'boolean' } }),
      { confirmed: true, dryRun: false },
    ],
  ])('approves by the schema %j, and rejects by the status', async (schema, payload) => {
    const [yes, no] = [await asked(schema), await asked(schema)];
    await yes.chat.answer('i', { choice: 'approve' });
    await no.chat.answer('i', { choice: 'reject' });
    expect(yes.payload()).toEqual(payload);
    expect(no.agent.requests[1].resume).toEqual([{ interruptId: 'i', status: 'cancelled' }]);
  });

  test.each([
    [{ allow_pets: { type: 'boolean' }, name: { type: 'string' } }],
    [{ disapprove: { type: 'boolean' } }],
    [{ cancel: { type: 'boolean' } }],
    [{ dry_run: { type: 'boolean' } }],
  ])('is not read into %j', async (properties) => {
    const { prompt } = await asked(form(properties));
    expect(labels(prompt())).toEqual(['Submit', 'Dismiss']);
    expect(prompt().fields.map(({ name }) => name)).toEqual(Object.keys(properties));
  });

  test('can be rejected, whatever is wrong in its form', async () => {
    const { chat, agent, prompt } = await asked(
      form({ approved: { type: 'boolean' }, copies: { type: 'integer' } }),
    );
    await chat.answer('i', { choice: 'approve', values: { copies: 'many' } });
    expect(prompt().problem).toContain('copies');
    await chat.answer('i', { choice: 'reject', values: { copies: 'many' } });
    expect(agent.requests.slice(1)).toMatchObject([{ resume: [{ status: 'cancelled' }] }]);
  });

  test('takes words, which could count as yes, only with Approve', async () => {
    const { chat, agent, prompt, payload } = await asked({ reason: 'other', message: 'Delete it?' });
    expect(prompt().input).toBeUndefined();
    await expect(chat.answer('i', { text: 'not now' })).rejects.toThrow('does not offer');
    expect(agent.requests).toHaveLength(1);
    await chat.answer('i', { choice: 'approve', values: { answer: 'only the logs' } });
    expect(payload()).toBe('only the logs');
  });
});

describe('resuming', () => {
  test('several interrupts go together, after the last answer', async () => {
    const { chat, agent } = await played(started, pause(approval('a'), approval('b')));
    await chat.answer('b', { choice: 'reject' });
    expect([agent.requests.length, chat.hint.text]).toEqual([1, expect.stringContaining('Noted')]);
    await chat.answer('a', { choice: 'approve' });
    expect(chat.hint).toBeUndefined();
    expect(agent.requests[1].resume).toEqual([
      { interruptId: 'a', status: 'resolved', payload: { approved: true } },
      { interruptId: 'b', status: 'cancelled' },
    ]);
  });

  test('an expired interrupt can only be refused', async () => {
    const { chat, agent, prompt } = await asked(approval('i', { expiresAt: '2001-01-01T00:00:00Z' }));
    await chat.answer('i', { choice: 'approve' });
    expect(prompt().problem).toContain('expired');
    await chat.answer('i', { choice: 'reject' });
    expect(agent.requests.slice(1)).toMatchObject([{ resume: [{ status: 'cancelled' }] }]);
  });

  test('an answer that expires while it waits for the others is not sent', async () => {
    const soon = Date.now() + 3_600_000;
    const { conversation, chat, agent } = await played(
      started,
      pause(approval('a', { expiresAt: new Date(soon).toISOString() }), approval('b')),
    );
    await chat.answer('a', { choice: 'approve' });
    vi.setSystemTime(soon + 1);
    await chat.answer('b', { choice: 'approve' });
    expect(conversation.prompts.get('a').problem).toContain('expired');
    await chat.answer('a', { choice: 'reject' });
    expect(agent.requests.slice(1)).toMatchObject([
      { resume: [{ status: 'cancelled' }, { status: 'resolved' }] },
    ]);
  });

  test.each([
    ['an HTTP error', (agent) => agent.refuse(422, { detail: 'hunter22 is wrong' })],
    ['a RUN_ERROR', (agent) => agent.reply(started, state({}), { ...failure, message: 'hunter22 is wrong' })],
  ])('%s asks again with what was typed, secrets aside, also after a reload', async (_, refuse) => {
    const open = await asked(form({ city: { type: 'string' }, password: { type: 'string' } }));
    await open.chat.answer('i', { choice: 'submit', values: { city: 'Lima', password: 'hunter22' } });
    await refuse(open.agent);
    expect(open.prompt().problem).toContain('is wrong');
    for (const { chat } of [open, await open.reopen()]) {
      const [, { panel }] = posted(chat);
      expect(panel.answerDrafts).toMatchObject([{ id: 'i', draft: { values: { city: 'Lima' } } }]);
      expect(JSON.stringify(panel)).not.toContain('hunter22');
      expect(chat.draft).toBe('');
    }
    expect(open.agent.requests).toHaveLength(2);
  });

  test('an answer that failed is recorded so, holds the queue back, and can be given again', async () => {
    const { conversation, chat, agent } = await played(
      started,
      call('c', 'rm'),
      pause(approval('i', { toolCallId: 'c' })),
    );
    await chat.submit('later');
    await chat.answer('i', { choice: 'approve' });
    await agent.reply(started, failure);
    expect(transcript(conversation)).toEqual([
      'turn go [waiting]',
      'tool rm {} [waiting]',
      'answer Run rm? Approved [failed]',
      'error No such interrupt',
    ]);
    await chat.answer('i', { choice: 'approve' });
    expect(agent.requests[2].resume).toEqual(agent.requests[1].resume);
    await agent.reply(run(result('c', 'gone')));
    expect(agent.requests[3].messages.at(-1).content).toBe('later');
  });

  test('a prompt that the agent has forgotten can be left, which sends nothing', async () => {
    const { conversation, chat, agent, prompt } = await asked(approval('i'));
    await chat.answer('i', { choice: 'reject' });
    await agent.reply(failure);
    expect(labels(prompt())).toEqual(['Approve', 'Reject', 'Leave unanswered']);
    await chat.answer('i', { choice: 'leave' });
    expect([conversation.prompts.size, agent.requests.length]).toEqual([0, 2]);
    await chat.submit('next');
    expect(agent.requests[2]).not.toHaveProperty('resume');
  });

  test('an error after the action has run does not offer it again', async () => {
    const { conversation, chat, agent } = await played(
      started,
      call('c', 'rm'),
      pause(approval('i', { toolCallId: 'c' })),
    );
    await chat.answer('i', { choice: 'approve' });
    await agent.reply(started, result('c', 'gone'), failure);
    expect([conversation.prompts.size, transcript(conversation)[0]]).toEqual([0, 'turn go [failed]']);
  });

  test.each([[[]], [[started]]])(
    'Stop after the events %j asks again, and says that the answer may have acted',
    async (events) => {
      const { chat, agent, prompt } = await asked({});
      await chat.answer('i', { text: 'blue' });
      agent.emit(events);
      chat.connection.stop();
      await agent.close();
      expect(prompt().problem).toContain('may still have acted');
      expect(chat.answerDrafts.get('i').draft.text).toBe('blue');
    },
  );

  test('so does a window that opens after a crash', async () => {
    const crashed = await asked(approval('i'));
    await crashed.chat.answer('i', { choice: 'approve' });
    crashed.dialogs.pick.mockResolvedValueOnce(undefined);
    await crashed.chat.run('/threads');
    const stored = { value: { ...crashed.stored.value, thread: (await crashed.store.list())[0].file } };
    const { conversation } = await openAgui({ folder: crashed.folder, stored });
    expect(conversation.prompts.get('i').problem).toContain('may still have acted');
  });

  test('an answer outlasts a 401', async () => {
    const { chat, agent } = await asked({});
    await chat.answer('i', { text: 'blue' });
    await agent.refuse(401);
    chat.connection.open();
    await vi.waitFor(() => expect(agent.requests[2].resume).toEqual(agent.requests[1].resume));
  });

  test('an answer that was taken is forgotten, and one that was not returns when its thread is left', async () => {
    const { chat, agent } = await asked({});
    await chat.answer('i', { text: 'blue' });
    await agent.reply(started, pause({ id: 'i', reason: 'input', message: 'Another?' }));
    expect([chat.answerDrafts.get('i'), chat.draft]).toEqual([undefined, '']);
    chat.setAnswerDraft('i', { text: 'gre' });
    await chat.run('/new');
    expect(chat.draft).toBe('gre');
  });
});
