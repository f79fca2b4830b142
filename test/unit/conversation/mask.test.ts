import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HIDDEN, Mask, Pieces } from '../../../src/conversation/mask';
import { asksForSecret, namesSecret } from '../../../src/conversation/secretWording';

const letters = (limits) => fc.string({ unit: fc.constantFrom('a', 'b', '🌏'), ...limits });

function maskOf(...answers) {
  const mask = new Mask();
  mask.add({ answers });
  return mask;
}

test('a text is masked the same, however it is cut into pieces', () => {
  const secrets = letters({ minLength: 4, maxLength: 6 });
  fc.assert(
    fc.property(secrets, fc.array(letters({ maxLength: 5 })), fc.nat(12), (secret, parts, at) => {
      const pieces = new Pieces(maskOf(secret));
      const cut = [...parts, secret.slice(0, at), secret.slice(at), ...parts];
      const shown = cut.map((piece) => pieces.next('one', piece)).join('') + pieces.rest('one');
      expect(shown).toBe(cut.join('').replaceAll(secret, HIDDEN));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

const SECRET = 'pä ss/w&rd!"*';
test.each([
  ['encodeURIComponent', encodeURIComponent(SECRET)],
  ['a form', new URLSearchParams({ a: SECRET }).toString().slice(2)],
  ["Python's quote", 'p%C3%A4%20ss/w%26rd%21%22%2A'],
  ["Python's quote_plus", 'p%C3%A4+ss%2Fw%26rd%21%22%2A'],
  ['lower-case hex', 'p%c3%a4%20ss%2fw%26rd%21%22%2a'],
  ['JSON', 'pä ss/w&rd!\\"*'],
  ["Python's JSON", 'p\\u00e4 ss/w&rd!\\"*'],
  ["Python's JSON, inside JSON", 'p\\\\u00e4 ss/w&rd!\\\\\\"*'],
  ["Go's JSON", 'pä ss/w\\u0026rd!\\"*'],
  [
    'escapes throughout',
    SECRET.replace(/./g, (c) => `\\u${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`),
  ],
  ['Markdown', 'pä ss/w&rd!"\\*'],
])('a secret is masked as %s writes it', (_, spelled) => {
  expect(maskOf(SECRET).prose(`<${spelled}>`)).toBe(`<${HIDDEN}>`);
});

test('what is left of a secret in a shortened text is masked, and a text that only ends like one is not', () => {
  const mask = maskOf('test-4f9a-key');
  expect(mask.prose('use test-4f… now')).toBe(`use ${HIDDEN}… now`);
  expect(mask.prose('run the test')).toBe('run the test');
});

test('each long line of a secret is masked, however it is indented', () => {
  const mask = maskOf('first-line-of-the-key\nsecond-line-of-the-key');
  expect(mask.text('+ first-line-of-the-key\n+ second-line-of-the-key')).toBe(`+ ${HIDDEN}\n+ ${HIDDEN}`);
});

test('data is masked in a copy, in names, numbers and values', () => {
  const data = { sessions: { sesame: 1 }, pin: 4821, list: ['a sesame'], other: { n: 48210 } };
  const before = structuredClone(data);
  expect(maskOf('sesame', '4821').value(data)).toEqual({
    sessions: { [HIDDEN]: 1 },
    pin: HIDDEN,
    list: [`a ${HIDDEN}`],
    other: { n: 48210 },
  });
  expect(data).toEqual(before);
});

test.each([
  'Paste your OpenAI key',
  'APIキーを入力してください',
  '環境変数 SLACK_BOT の値を入力してください',
  'パスワードは？',
  'Enter your PIN',
  'Enter the 6-digit code from your authenticator app.',
  'What is your 2FA code?',
  'API key?',
  'Password for postgres:',
  'The deploy failed. Please provide the database password (it is not stored).',
  'Enter the value of GITHUB_TOKEN',
  'I need an access token to go on.',
  "[MCP server 'db'] api_key: enter a value",
])('"%s" asks for a secret', (question) => expect(asksForSecret(question)).toBe(true));

test.each([
  'Which file holds the password reset logic?',
  'Which column should be the primary_key?',
  'Which token type should the lexer emit?',
  'Where is the API key stored?',
  'Should I rotate the API key?',
  'Rotate the API key?',
  'Enter the name of the file that holds the password',
  'Enter the primary key',
  'What is the token limit?',
  'What is the minimum password length?',
  'Enter your zip code',
  'パスワードのリセット処理はどのファイルにありますか？',
])('"%s" does not ask for a secret', (question) => expect(asksForSecret(question)).toBe(false));

test('a field is secret by the last word of its name', () => {
  const secret = [
    'password',
    'db_password',
    'apiKey',
    'API_KEY',
    'client-secret',
    'accessToken',
    'pin',
    'otp',
  ];
  const plain = ['secretary', 'max_token', 'max_tokens', 'key', 'primary_key', 'token_type', 'password_hint'];
  expect([...secret, ...plain].filter(namesSecret)).toEqual(secret);
});
