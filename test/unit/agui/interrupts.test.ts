import { afterEach, describe, expect, test, vi } from 'vitest';
import { played, transcript } from '../../support/aguiChat';
import { call, finished, pause, result, started } from '../../support/aguiEvents';
import { posted } from '../../support/chat';

async function asked(interrupt) {
  const open = await played(started, pause({ id: 'i', reason: 'input', message: 'Well?', ...interrupt }));
  return { ...open, prompt: () => open.conversation.prompts.get('i') };
}
const form = (properties, required = []) => ({ responseSchema: { type: 'object', properties, required } });
const labels = (prompt) => prompt.choices.map(({ label }) => label);
const approval = (id, more = {}) => ({ id, reason: 'approval', ...more });

afterEach(() => vi.useRealTimers());

describe('an approval', () => {
  test.each([
    ['approve', { status: 'resolved', payload: { approved: true } }, 'Approved', 'running'],
    ['reject', { status: 'resolved', payload: { approved: false } }, 'Rejected', 'cancelled'],
    ['dismiss', { status: 'cancelled' }, 'Dismissed', 'cancelled'],
  ])('shows its call, and %s resumes by id', async (choice, entry, shown, callState) => {
    const { conversation, chat, agent } = await played(
      started,
      call('c', 'rm', '["a"]'),
      pause({ id: 'i', reason: 'tool_call', toolCallId: 'c' }),
    );
    const prompt = conversation.prompts.get('i');
    expect(prompt).toMatchObject({ question: 'Run rm?', detail: 'rm ["a"]', input: undefined });
    expect(labels(prompt)).toEqual(['Approve', 'Reject', 'Dismiss']);
    expect(transcript(conversation)).toEqual(['turn go [waiting]', 'tool rm ["a"] [waiting]']);
    await chat.answer('i', { choice });
    expect(agent.requests[1].resume).toEqual([{ interruptId: 'i', ...entry }]);
    agent.emit(started);
    expect(transcript(conversation)).toEqual([
      'turn go [running]',
      `tool rm ["a"] [${callState}]`,
      `answer Run rm? ${shown} [done]`,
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
    [form({ dryRun: { type: 'boolean' }, confirmed: { type: 'boolean' } }), { confirmed: true }],
  ])('follows the schema %j', async (schema, payload) => {
    const { chat, agent } = await asked(schema);
    await chat.answer('i', { choice: 'approve' });
    expect(agent.requests[1].resume[0].payload).toEqual(payload);
  });

  test.each([
    [{ allow_pets: { type: 'boolean' }, name: { type: 'string' } }],
    [{ disapprove: { type: 'boolean' } }],
    [{ cancel: { type: 'boolean' } }],
  ])('is not read into %j', async (properties) => {
    const { prompt } = await asked(form(properties));
    expect(labels(prompt())).toEqual(['Submit', 'Dismiss']);
    expect(prompt().fields.map(({ name }) => name)).toEqual(Object.keys(properties));
  });
});

describe('text and forms', () => {
  test.each([[{}], [{ reason: 'other', responseSchema: { type: 'string' } }]])(
    '%j takes text',
    async (more) => {
      const { chat, agent, prompt } = await asked(more);
      expect(labels(prompt())).toEqual(['Dismiss']);
      await chat.answer('i', { text: 'blue' });
      expect(agent.requests[1].resume).toEqual([{ interruptId: 'i', status: 'resolved', payload: 'blue' }]);
    },
  );

  const booking = form(
    {
      size: { enum: [1, 2] },
      seats: { type: 'integer', minimum: 1, maximum: 9 },
      price: { anyOf: [{ type: 'number' }, { type: 'null' }] },
      late: { type: 'boolean' },
      tags: { type: 'array' },
      note: { type: ['string', 'null'] },
    },
    ['size', 'seats'],
  );
  const filled = { size: '2', seats: '３', price: '1.5', late: 'true', tags: '["a"]', note: '' };

  test("a form sends values of its schema's types", async () => {
    const { chat, agent } = await asked(booking);
    await chat.answer('i', { choice: 'submit', values: filled });
    expect(agent.requests[1].resume[0].payload).toEqual({
      size: 2,
      seats: 3,
      price: 1.5,
      late: true,
      tags: ['a'],
    });
  });

  test.each([
    ['seats', ''],
    ['seats', '1.5'],
    ['seats', '0'],
    ['seats', '10'],
    ['price', '1,5'],
    ['size', '3'],
    ['tags', '[a'],
  ])('%s = %j is refused by name, and nothing is sent', async (name, value) => {
    const { chat, agent, prompt } = await asked(booking);
    await chat.answer('i', { choice: 'submit', values: { ...filled, [name]: value } });
    expect(prompt().problem).toContain(name);
    expect(agent.requests).toHaveLength(1);
  });

  test('a schema of one value sends that value', async () => {
    const { chat, agent } = await asked({ responseSchema: { oneOf: [{ const: 'red' }, { const: 'blue' }] } });
    await chat.answer('i', { choice: 'submit', values: { Answer: 'red' } });
    expect(agent.requests[1].resume[0].payload).toBe('red');
  });

  test('a field may refer to a definition', async () => {
    const { responseSchema } = form({ size: { $ref: '#/$defs/Size' } });
    const { prompt } = await asked({
      responseSchema: { ...responseSchema, $defs: { Size: { enum: ['S', 'L'] } } },
    });
    expect(prompt().fields).toMatchObject([{ type: 'option', options: ['S', 'L'] }]);
  });
});

describe('resuming', () => {
  test('several interrupts go together, after the last answer', async () => {
    const { chat, agent } = await played(started, pause(approval('a'), approval('b')));
    await chat.answer('b', { choice: 'dismiss' });
    expect(agent.requests).toHaveLength(1);
    await chat.answer('a', { choice: 'approve' });
    expect(agent.requests[1].resume).toEqual([
      { interruptId: 'a', status: 'resolved', payload: { approved: true } },
      { interruptId: 'b', status: 'cancelled' },
    ]);
  });

  test('an expired interrupt can only be dismissed', async () => {
    const { chat, agent, prompt } = await asked(approval('i', { expiresAt: '2001-01-01T00:00:00Z' }));
    await chat.answer('i', { choice: 'approve' });
    expect(prompt().problem).toContain('expired');
    await chat.answer('i', { choice: 'dismiss' });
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
    await chat.answer('a', { choice: 'dismiss' });
    expect(agent.requests.slice(1)).toMatchObject([
      { resume: [{ status: 'cancelled' }, { status: 'resolved' }] },
    ]);
  });

  test('a refused resume asks again, with what was typed', async () => {
    const { chat, agent, prompt } = await asked(
      form({ city: { type: 'string' }, password: { type: 'string' } }),
    );
    await chat.answer('i', { choice: 'submit', values: { city: 'Lima', password: 'hunter22' } });
    await agent.refuse(422, { detail: 'hunter22 is wrong' });
    expect(prompt()).toMatchObject({
      problem: expect.stringContaining('is wrong'),
      fields: [{ initial: 'Lima' }, {}],
    });
    expect(JSON.stringify(posted(chat))).not.toContain('hunter22');
    expect(agent.requests).toHaveLength(2);
  });

  test('Stop before the agent takes the answer asks again', async () => {
    const { chat, agent, prompt } = await asked({});
    await chat.answer('i', { text: 'blue' });
    chat.connection.stop();
    await agent.close();
    expect(prompt()).toMatchObject({
      problem: expect.stringContaining('No confirmation'),
      suggestions: ['blue'],
    });
  });

  test('an answer outlasts a 401', async () => {
    const { chat, agent } = await asked({});
    await chat.answer('i', { text: 'blue' });
    await agent.refuse(401);
    chat.connection.open();
    await vi.waitFor(() => expect(agent.requests[2].resume).toEqual(agent.requests[1].resume));
  });
});
