import { expect, test } from 'vitest';
import { transcript } from '../../support/aguiChat';
import { run } from '../../support/aguiEvents';
import { asked, form, labels } from '../../support/interrupts';

const titled = [
  { const: 'vg', title: 'Vegan' },
  { const: 0, title: 'Nothing' },
];
const booking = form(
  {
    size: { enum: [1, 2] },
    seats: { type: 'integer', minimum: 1, maximum: 9 },
    price: { anyOf: [{ type: 'number', exclusiveMinimum: 0 }, { type: 'null' }] },
    late: { type: 'boolean' },
    code: { type: 'string', title: 'Airport', pattern: '^[A-Z]{3}$' },
    name: { type: 'string', minLength: 2 },
    mail: { type: 'string', format: 'email' },
    meal: { oneOf: titled },
    extras: { type: 'array', items: { anyOf: titled }, maxItems: 1 },
    guests: { type: 'array', items: { type: 'string' } },
    home: { type: 'object', title: 'Home', properties: { zip: { type: 'string', maxLength: 5 } } },
    tags: { type: 'array' },
    note: { type: ['string', 'null'] },
  },
  ['size', 'seats'],
);
const filled = {
  size: '2',
  seats: '３',
  price: '1.5',
  late: 'true',
  code: 'LIM',
  meal: '0',
  extras: '["vg"]',
  guests: 'Ana\r\n\r\nBo\n',
  'home/zip': '01234',
  tags: '["a"]',
  note: '',
};

test.each([
  [{}],
  [{ reason: 'other', responseSchema: { type: 'string' } }],
  [{ reason: 'other', message: 'Which colour?' }],
])('%j takes text', async (more) => {
  const { chat, agent, prompt } = await asked(more);
  expect([labels(prompt()), prompt().inputFold]).toEqual([['Dismiss'], undefined]);
  await chat.answer('i', { text: 'blue' });
  expect(agent.requests[1].resume).toEqual([{ interruptId: 'i', status: 'resolved', payload: 'blue' }]);
});

test('text is checked against its schema', async () => {
  const { chat, prompt } = await asked({ responseSchema: { type: 'string', minLength: 3 } });
  await chat.answer('i', { text: 'a' });
  expect(prompt().problem).toBe('Answer needs at least 3 characters.');
});

test("a form sends values of its schema's types, and records options by their titles", async () => {
  const { chat, conversation, agent, payload, prompt } = await asked(booking);
  expect(prompt().fields.find(({ name }) => name === 'extras')).toMatchObject({
    type: 'options',
    options: [{ label: 'Vegan' }, { label: 'Nothing' }],
  });
  await chat.answer('i', { choice: 'submit', values: filled });
  expect(payload()).toEqual({
    size: 2,
    seats: 3,
    price: 1.5,
    late: true,
    code: 'LIM',
    meal: 0,
    extras: ['vg'],
    guests: ['Ana', 'Bo'],
    home: { zip: '01234' },
    tags: ['a'],
  });
  await agent.reply(run());
  expect(transcript(conversation)[1]).toContain('meal: Nothing, extras: Vegan');
});

test.each([
  ['seats', '', 'seats is required.'],
  ['seats', '1.5', 'seats must be a whole number, like 1200.'],
  ['seats', '0x2', 'seats must be a whole number, like 1200.'],
  ['seats', '0', 'seats must be at least 1.'],
  ['seats', '10', 'seats must be at most 9.'],
  ['price', '1,5', 'price must be a number, like 1200.5.'],
  ['price', '-1', 'price must be more than 0.'],
  ['price', '0.12345678901234567891', 'price has more digits than can be sent exactly.'],
  ['size', '3', 'size is not one of the options.'],
  ['code', 'Lima', 'Airport must match the pattern ^[A-Z]{3}$'],
  ['name', 'A', 'name needs at least 2 characters.'],
  ['mail', 'nobody', 'mail is not a valid email.'],
  ['extras', '["vg","0"]', 'extras can have at most 1 entries.'],
  ['home/zip', '123456', 'Home: zip can have at most 5 characters.'],
  ['tags', '[a', 'tags must be JSON.'],
])('%s = %j is refused, and nothing is sent', async (name, value, problem) => {
  const { chat, agent, prompt } = await asked(booking);
  await chat.answer('i', { choice: 'submit', values: { ...filled, [name]: value } });
  expect(prompt().problem).toBe(problem);
  expect(agent.requests).toHaveLength(1);
});

test('a form sends what it shows: a default that stands, and nothing of one that was taken away', async () => {
  const properties = {
    kept: { type: 'string', default: 'a' },
    cleared: { type: 'string', default: 'b' },
    unticked: { type: 'boolean', default: true },
    emptied: { type: 'array', items: { enum: ['x'] }, default: ['x'] },
    constructor: { type: 'string' },
  };
  const { chat, payload } = await asked(form(properties));
  await chat.answer('i', { choice: 'submit', values: { cleared: '', unticked: 'false', emptied: '[]' } });
  expect(payload()).toEqual({ kept: 'a', cleared: '', unticked: false, emptied: [] });
});

test('the options of a single value are buttons, by their titles', async () => {
  const { chat, prompt, payload } = await asked({ responseSchema: { oneOf: titled } });
  expect(labels(prompt())).toEqual(['Vegan', 'Nothing', 'Dismiss']);
  await chat.answer('i', { choice: prompt().choices[1].id });
  expect(payload()).toBe(0);
});

test('a field may refer to a definition, which is checked too', async () => {
  const { responseSchema } = form({ size: { $ref: '#/$defs/Size' }, age: { $ref: '#/$defs/Age' } });
  const $defs = { Size: { enum: ['S', 'L'] }, Age: { type: 'integer', minimum: 18 } };
  const { chat, prompt } = await asked({ responseSchema: { ...responseSchema, $defs } });
  expect(prompt().fields[0]).toMatchObject({ type: 'option', options: [{ value: 'S' }, { value: 'L' }] });
  await chat.answer('i', { choice: 'submit', values: { age: '3' } });
  expect(prompt().problem).toBe('age must be at least 18.');
});

test.each([
  ['is not valid here', '(?P<name>a)'],
  ['would never finish', '^(a+)+$'],
])('a pattern that %s leaves the check to the agent', async (_, pattern) => {
  const { chat, payload } = await asked(form({ word: { type: 'string', pattern } }));
  const word = `${'a'.repeat(60)}!`;
  await chat.answer('i', { choice: 'submit', values: { word } });
  expect(payload()).toEqual({ word });
});

test.each([
  [{ secretary: 'Ms Ito' }, {}, false],
  [{ password: 'Ms Ito' }, {}, true],
  [{ secretary: 'Ms Ito' }, { secretary: true }, true],
  [{ password: 'Ms Ito' }, { password: false }, false],
])('%j with its box switched as %j is secret: %s', async (values, secrets, isSecret) => {
  const { chat, conversation, payload } = await asked(form({ [Object.keys(values)[0]]: { type: 'string' } }));
  await chat.answer('i', { choice: 'submit', values, secrets });
  expect([payload(), conversation.mask.hasAnswers]).toEqual([values, isSecret]);
});
