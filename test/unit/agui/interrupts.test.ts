import { afterEach, describe, expect, test, vi } from 'vitest';
import { exportJson } from '../../../src/conversation/export';
import { arrivalOrder, played, transcript } from '../../support/aguiChat';
import { call, finished, pause, result, started, state, text } from '../../support/aguiEvents';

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
    expect(JSON.stringify(prompt())).not.toContain('hunter22');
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

describe('a secret', () => {
  const submit = (values) => ({ choice: 'submit', values });
  test.each([
    [{ responseSchema: { type: 'string', format: 'password' } }, { text: 'open "sesame"' }, 'open "sesame"'],
    [{ reason: 'password_input' }, { text: 'sesame' }, 'sesame'],
    [form({ apiKey: { type: 'string' } }), submit({ apiKey: 'sesame' }), { apiKey: 'sesame' }],
    [form({ pin: { type: 'integer', writeOnly: true } }), submit({ pin: '73519284' }), { pin: 73519284 }],
  ])('asked by %j goes to the agent and nowhere else', async (interrupt, answer, payload) => {
    const { conversation, chat, agent, prompt, thread, logged, stored } = await asked(interrupt);
    expect(prompt().input ?? prompt().fields[0].type).toBe('secret');
    await chat.answer('i', answer);
    expect(agent.requests[1].resume[0].payload).toEqual(payload);
    await agent.reply(
      { ...started, input: agent.requests[1] },
      [...call('c', 'login'), result('c', JSON.stringify(payload)), state({ payload })],
      text('m', 'Signed in'),
      finished(),
    );
    expect(transcript(conversation)).toContain('reply Signed in');
    const kept = [await thread(), stored, logged, exportJson(conversation.tree), arrivalOrder(conversation)];
    expect(JSON.stringify(kept)).not.toMatch(/sesame|73519284/);
  });

  const spelled = (whole, event) => [...whole].map((delta) => ({ ...event, delta, rawEvent: { delta } }));
  test.each([
    [
      'content',
      [
        { type: 'TEXT_MESSAGE_START', messageId: 'm' },
        ...spelled('Got zqxj zq', { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm' }),
        { type: 'TEXT_MESSAGE_END', messageId: 'm' },
      ],
    ],
    [
      'chunks',
      [
        { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm' },
        ...spelled('Got zqxj zq', { type: 'TEXT_MESSAGE_CHUNK' }),
      ],
    ],
  ])(
    'that comes back in pieces of %s is hidden, and text that only begins like it is not',
    async (_, events) => {
      const { conversation, chat, agent, thread, logged } = await asked({ reason: 'password_input' });
      await chat.answer('i', { text: 'zqxj' });
      await agent.reply(
        started,
        spelled('{"key":"zqxj"}', { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'login' }),
        [...'zqxj'].map((event) => ({ type: 'RAW', event })),
        events,
        finished(),
      );
      expect(transcript(conversation)).toContain('reply Got •••••••• zq');
      expect(JSON.stringify(await thread())).toContain('key\\":\\"••••••••');
      const lines = conversation.journal.tree.root.children.map(({ row }) => row.text);
      expect([...lines, ...logged].join('')).not.toMatch(/xj|"[xj]"/);
    },
  );

  test('that is also a word of the protocol breaks nothing', async () => {
    const { conversation, chat, agent } = await asked({
      responseSchema: { type: 'string', writeOnly: true },
    });
    await chat.answer('i', { text: 'assistant' });
    await agent.reply(started, text('assistant', 'hi', { role: 'assistant' }), finished());
    expect(transcript(conversation)).toEqual(['turn go [done]', 'answer Well? •••••••• [done]', 'reply hi']);
  });
});
