import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseAddress, reynAccess } from '../../../src/net/address';
import { bearer, parseCredential, queryWith, secretsOf } from '../../../src/net/credential';
import { httpClient } from '../../../src/net/http';
import { replyProblem } from '../../../src/net/problems';
import { TokenStore } from '../../../src/net/tokenStore';
import { listen } from '../../support/editorServers';

const post = (path = '') => ({ path, body: {}, signal: new AbortController().signal });

async function served(handler) {
  const server = await listen(handler);
  onTestFinished(() => server.close());
  return server.url;
}

function storeWith(entries = {}) {
  const texts = new Map(Object.entries(entries));
  return new TokenStore({
    get: async (url) => texts.get(url),
    set: async (url, text) => void texts.set(url, text),
  });
}

test.each([
  ['X-Api-Key:abc', 'X-Api-Key', 'abc'],
  ['api-key:abc', 'api-key', 'abc'],
  ['Authorization:Basic dTpw', 'Authorization', 'Basic dTpw'],
  ['Basic dTpw', 'Authorization', 'Basic dTpw'],
  ['Token abc', 'Authorization', 'Token abc'],
  ['123456:ABC-def', 'Authorization', 'Bearer 123456:ABC-def'],
  ['my-id:secret', 'Authorization', 'Bearer my-id:secret'],
])('the token %j goes as meant', (typed, header, value) => {
  expect(parseCredential(typed)).toEqual({ header, value });
});

test.each([
  ['reyn web: open http://h/?token=+a/b+c==', '+a/b+c=='],
  ['reyn web: open http://h/?token=a&b#c%20d"e)', 'a&b#c%20d"e)'],
  ['reyn web: open http://h/?token=a+b INFO: Started server process', 'a+b'],
  ['http://h/?token=a+b/c=', 'a+b/c='],
  ['http://h/?token=a%2Bb%2Fc%3D', 'a+b/c='],
])('%j holds the token %j, as an address and as a token', (typed, token) => {
  expect(reynAccess(parseAddress(typed))).toEqual({ credential: bearer(token) });
  expect(parseCredential(typed)).toEqual(bearer(token));
});

describe("a credential in an address's query", () => {
  test.each([
    'key=sk-1234',
    'code=a%2Bb==',
    'api_key=sk-1234',
    'token=sk-1234',
    'v=1&X-Amz-Signature=a/b+c&w=%20',
  ])('?%s leaves the address, and is sent as it was given', async (given) => {
    const base = await served((request, response) =>
      response.end(`${request.url} ${request.headers.authorization}`),
    );
    const { url, query } = parseAddress(`${base}/run?${given}`);
    const [secret] = secretsOf({ query });
    expect(decodeURIComponent(url)).not.toContain(secret);
    const http = httpClient({ url, access: { query } });
    expect(String((await http.fetch(post())).body)).toBe(`/run?${given} undefined`);
    expect(String((await http.fetch(post('/more?a=1'))).body)).toBe(`/run/more?a=1&${given} undefined`);
  });

  test.each(['agent_key=a', 'country_code=PE', 'max_tokens=9'])('?%s is none, and stays', (given) => {
    expect(parseAddress(`http://h/run?${given}`)).toMatchObject({
      url: `http://h/run?${given}`,
      query: undefined,
    });
  });

  test("Reyn's own token goes in a header, and a gateway's code stays in the query", () => {
    expect(reynAccess(parseAddress('reyn web: open http://h/?code=c&token=t'))).toEqual({
      credential: bearer('t'),
      query: 'code=c',
    });
  });

  test('a bare token renews it, and a header does not', () => {
    expect(['new', 'Bearer new', 'X-Key: new'].map((typed) => queryWith('v=1&key=old', typed))).toEqual([
      'v=1&key=new',
      undefined,
      undefined,
    ]);
  });
});

describe('a new token', () => {
  async function afterAdding(...tokens) {
    const seen = [];
    const url = await served(({ headers }, response) => {
      seen.push(headers.authorization);
      response.writeHead(headers.authorization.includes('good') ? 200 : 401).end();
    });
    const store = storeWith({ [url]: '{"version":1,"header":"Authorization","value":"Bearer good-old"}' });
    for (const token of tokens) await store.add(url, { credential: bearer(token) });
    const refused = vi.fn();
    const http = httpClient({ url, ...(await store.get(url, undefined, refused)) });
    const statuses = [(await http.fetch(post())).status, (await http.fetch(post())).status];
    await vi.waitFor(async () => expect((await store.get(url)).trial).toBeUndefined());
    return { statuses, seen, refused, kept: (await store.get(url)).access.credential.value };
  }

  test('that works replaces the old one', async () => {
    const { seen, kept, refused } = await afterAdding('good-new');
    expect([seen, kept, refused.mock.calls]).toEqual([
      Array(2).fill('Bearer good-new'),
      'Bearer good-new',
      [],
    ]);
  });

  test.each([[['stale']], [['staler', 'stale']]])(
    'that is refused (%j) costs no request, and the old one stays',
    async (tokens) => {
      const { statuses, seen, kept, refused } = await afterAdding(...tokens);
      expect(seen).toEqual(['Bearer stale', 'Bearer good-old', 'Bearer good-old']);
      expect([statuses, kept, refused.mock.calls.length]).toEqual([[200, 200], 'Bearer good-old', 1]);
    },
  );
});

test('a version-1 token opens, but one that a proxy could read waits for consent', async () => {
  const text = '{"version":1,"header":"X-Key","value":"abc"}';
  const access = { credential: { header: 'X-Key', value: 'abc' } };
  const store = storeWith({ 'http://h': text, 'http://127.0.0.2': text });
  expect((await store.get('http://h')).access).toEqual(access);
  expect((await store.get('http://127.0.0.2')).access).toBeUndefined();
  await store.add('http://127.0.0.2', await store.unconsented('http://127.0.0.2'));
  expect((await store.get('http://127.0.0.2')).access).toEqual(access);
});

test.each([
  [401, {}, 'token', 'needs a valid token'],
  [403, { error: { message: 'Quota exceeded' } }, 'forbidden', 'Quota exceeded (HTTP 403)'],
  [407, {}, 'proxy', 'HTTP 407'],
])('a %i names its own cause', (status, body, kind, words) => {
  const reply = { status, contentType: 'application/json', body: Buffer.from(JSON.stringify(body)) };
  expect(replyProblem('http://h', reply)).toEqual({ kind, message: expect.stringContaining(words) });
});
