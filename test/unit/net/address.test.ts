import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isExposed, parseAddress } from '../../../src/net/address';
import { parseCredential } from '../../../src/net/credential';

it.each([
  ['localhost:8080', { url: 'http://localhost:8080', isReyn: false }],
  ['  HTTP://LocalHost:8080/  ', { url: 'http://localhost:8080' }],
  ['8080', { url: 'http://localhost:8080' }],
  ['ｌｏｃａｌｈｏｓｔ：８０８０', { url: 'http://localhost:8080' }],
  ['\u200b"localhost:8080"', { url: 'http://localhost:8080' }],
  ['[::1]:8080', { url: 'http://[::1]:8080' }],
  ['::1', { url: 'http://[::1]' }],
  ['0.0.0.0:8080', { url: 'http://127.0.0.1:8080' }],
  ['https://example.test/reyn', { url: 'https://example.test/reyn' }],
  ['(see https://example.test/run?a=1),', { url: 'https://example.test/run?a=1' }],
  [
    'reyn web: open http://127.0.0.1:8080/?token=a-B_c',
    { url: 'http://127.0.0.1:8080', token: 'a-B_c', isReyn: true },
  ],
  ['reyn web: open http://::1:8080/?token=abc', { url: 'http://[::1]:8080', token: 'abc' }],
  [
    'reyn chat --connect http://localhost:8080 --token abc',
    { url: 'http://localhost:8080', token: 'abc', isReyn: true },
  ],
  [
    'localhost:8080/p/agui/chat/docs/events?token=t',
    { url: 'http://localhost:8080/p', agent: 'docs', token: 't' },
  ],
  ['http://h/run?a=1?token=t', { url: 'http://h/run?a=1', token: 't' }],
  ['unix:/run/a b.sock', { url: 'unix:/run/a b.sock', isReyn: true }],
  ['unix:///run/reyn', { url: 'unix:/run/reyn' }],
  ['/run/reyn.sock', { url: 'unix:/run/reyn.sock' }],
  ['reyn web: bound to UNIX socket /run/reyn.sock (T2 peer-cred auth).', { url: 'unix:/run/reyn.sock' }],
])('reads the address %s', (typed, address) => expect(parseAddress(typed)).toMatchObject(address));

it.each([
  ['', 'not an address'],
  ['two words', 'not an address'],
  ['localhost:99999', 'not an address'],
  ['/tmp/folder', 'not an address'],
  ['ws://localhost', 'http://'],
  ['http://me:secret@localhost', 'password'],
])('refuses the address "%s"', (typed, words) => expect(() => parseAddress(typed)).toThrow(words));

it.each([
  ['http://127.0.0.1:1', false],
  ['http://127.0.0.2:1', true],
  ['http://[::1]', false],
  ['unix:/a.sock', false],
  ['https://example.test', false],
  ['http://example.test', true],
  ['http://127.example.test', true],
  ['http://localhost.example.test', true],
])('knows whether %s exposes a token', (url, exposed) => expect(isExposed(url)).toBe(exposed));

it.each([
  ' abc\n',
  '"abc"',
  'Bearer abc',
  'Authorization: Bearer abc',
  'reyn web: open http://h/?token=abc',
  'token=abc',
  'REYN_WEB_AUTH_TOKEN="abc"',
  'token: abc',
])('reads the token in %j', (typed) =>
  expect(parseCredential(typed)).toEqual({ header: 'Authorization', value: 'Bearer abc' }),
);

it('reads a whole header, and a token that ends in padding', () => {
  expect(parseCredential('X-Api-Key: abc')).toEqual({ header: 'X-Api-Key', value: 'abc' });
  expect(parseCredential('YWJjZA==').value).toBe('Bearer YWJjZA==');
});

it.each(['', 'a\nb', 'トークン'])('refuses the token %j', (typed) =>
  expect(() => parseCredential(typed)).toThrow('one line'),
);

it('turns any text into an address with no token in it, or says what is wrong', () => {
  const pieces =
    'http://,https://,unix:,localhost,[::1],::1,:,80,/,.,..,?,&,#,@,%,\\,",), ,reyn web ,/agui/chat/a,.sock,__proto__';
  const piece = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...pieces.split(',')) },
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const property = fc.property(fc.array(piece), fc.boolean(), (parts, hasToken) => {
    let url;
    try {
      ({ url } = parseAddress(parts.join('') + (hasToken ? '?token=s3cret' : '')));
    } catch (error) {
      return /address/.test(error.message);
    }
    if (url.startsWith('unix:/')) return true;
    return /^https?:$/.test(new URL(url).protocol) && !url.includes('s3cret');
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
});
