import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseCredential } from '../../../src/net/credential';
import { httpClient } from '../../../src/net/http';
import { ending, openAgui, transcript } from '../../support/aguiChat';
import { run, sse, started, text } from '../../support/aguiEvents';

const STREAM = { 'Content-Type': 'text/event-stream' };
const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });

async function served(respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    respond(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = { url: `http://127.0.0.1:${server.address().port}/agent` };
  return { ...(await openAgui({ http: httpClient(endpoint) })), endpoint, requests };
}

test('a 401 holds the message until a credential comes, which goes in its own header', async () => {
  const { conversation, chat, endpoint, requests } = await served((response, { headers }) => {
    if (headers['x-api-key'] === 'k1') response.writeHead(200, STREAM).end(sse(run(text('m', 'hé'))));
    else response.writeHead(401).end();
  });
  await chat.submit('go');
  await until(() =>
    expect(conversation.status).toMatchObject({ link: 'failed', problem: { kind: 'token' } }),
  );
  endpoint.access = { credential: parseCredential('X-Api-Key: k1') };
  chat.connection.open();
  await until(() => expect(transcript(conversation)).toEqual(['turn go [done]', 'reply hé']));
  expect(requests).toHaveLength(2);
  expect(requests[1].headers).not.toHaveProperty('authorization');
  expect(requests[1]).toMatchObject({ url: '/agent', headers: { accept: 'text/event-stream' } });
  expect(requests[1].body).toEqual({
    threadId: expect.any(String),
    runId: expect.any(String),
    protocolVersion: '1.0',
    state: {},
    messages: [{ id: expect.any(String), role: 'user', content: 'go' }],
    tools: [],
    context: [],
    forwardedProps: {},
  });
});

test.each([
  ['in mid-stream', (response) => response.writeHead(200, STREAM).write(sse([started]))],
  ['before any reply', () => {}],
])('Stop %s closes the socket', async (_, respond) => {
  const closed = vi.fn();
  const { conversation, chat, requests } = await served((response) => respond(response.on('close', closed)));
  await chat.submit('go');
  await until(() => expect(requests).toHaveLength(1));
  chat.connection.stop();
  await until(() => expect(closed).toHaveBeenCalled());
  await until(() => expect(ending(conversation)).toBe('abandoned'));
});

test('a socket that breaks leaves the run truncated', async () => {
  const { conversation, chat } = await served((response) =>
    response.writeHead(200, STREAM).write(sse([started]), () => response.destroy()),
  );
  await chat.submit('go');
  await until(() => expect(ending(conversation)).toBe('truncated'));
});

test('a web page is named as the wrong address', async () => {
  const { conversation, chat } = await served((response) => response.end('<html>'));
  await chat.submit('go');
  await until(() => expect([...conversation.queue.values()][0].reason).toContain('run endpoint'));
});
