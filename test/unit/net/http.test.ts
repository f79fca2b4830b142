import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { MAX_EVENT_LENGTH } from '../../../src/net/eventStream';
import { httpClient } from '../../../src/net/http';
import { certificate } from '../../support/certificate';

const access = { credential: { header: 'Authorization', value: 'Bearer s3cret' } };
const call = (path = '/x', body = undefined) => ({ path, body, signal: new AbortController().signal });
const echo = (request, response) => response.end(`${request.url} ${request.headers.authorization}`);
const sse = (response) => response.writeHead(200, { 'Content-Type': 'text/event-stream' });

async function serve(server, ...where) {
  await once(server.listen(...(where.length > 0 ? where : [0, '127.0.0.1'])), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `${server instanceof https.Server ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
}

async function eventsOf(listener) {
  const seen = [];
  const handlers = { onEvent: (data) => seen.push(data), onOversize: () => seen.push('oversize') };
  await httpClient({ url: await serve(http.createServer(listener)) }).stream(call(), handlers);
  return seen;
}

it.each([
  ['', '/x?a=1', '/x?a=1'],
  ['/', '/x', '/x'],
  ['/proxy/', '/x', '/proxy/x'],
  ['/proxy?b=2', '/x?a=1', '/proxy/x?a=1&b=2'],
  ['/run/?b=2', '', '/run/?b=2'],
])('joins the base "%s" and the path "%s"', async (base, path, target) => {
  const url = (await serve(http.createServer(echo))) + base;
  expect(String((await httpClient({ url, access }).fetch(call(path))).body)).toBe(`${target} Bearer s3cret`);
});

it('speaks over a Unix socket', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'reyn-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(process.platform === 'win32' ? '\\\\?\\pipe' : '', folder, 'a b.sock');
  await serve(http.createServer(echo), path);
  expect(String((await httpClient({ url: `unix:${path}` }).fetch(call())).body)).toBe('/x undefined');
});

it.each([302, 307])('returns a %i, and does not follow it', async (status) => {
  const followed = [];
  const location = await serve(
    http.createServer((request, response) => response.end(followed.push(request) && '')),
  );
  const url = await serve(http.createServer((_, response) => response.writeHead(status, { location }).end()));
  const client = httpClient({ url, access });
  expect(await client.fetch(call('/x', {}))).toMatchObject({ status, location });
  expect(await client.stream(call(), {})).toMatchObject({ status, location });
  expect(followed).toEqual([]);
});

it('tells a request that never left from one that may have arrived', async () => {
  const server = http.createServer((request) => request.socket.destroy());
  const client = httpClient({ url: await serve(server) });
  await expect(client.fetch(call('/x', {}))).rejects.toMatchObject({ sent: true });
  await once(server.close(), 'close');
  await expect(client.fetch(call('/x', {}))).rejects.toMatchObject({ sent: false, message: 'ECONNREFUSED' });
});

describe('a stream', () => {
  it('is read a byte at a time, and ends quietly when its socket breaks', async () => {
    const seen = await eventsOf(async (_, response) => {
      sse(response);
      for (const byte of Buffer.from('\ufeffdata: é🌏\n\ndata: cut')) {
        response.write(Buffer.of(byte));
        await nextTurn();
      }
      response.socket.end();
    });
    expect(seen).toEqual(['é🌏']);
  });

  it('goes on after an event past the limit', async () => {
    const seen = await eventsOf((_, response) => {
      sse(response).write('data: ');
      response.write(Buffer.alloc(MAX_EVENT_LENGTH + 1, 'x'));
      response.end('\n\ndata: next\n\n');
    });
    expect(seen).toEqual(['oversize', 'next']);
  });

  it('closes its socket when it is aborted', async () => {
    let closed;
    const url = await serve(
      http.createServer((_, response) => {
        closed = once(response, 'close');
        sse(response).write('data: a\n\n');
      }),
    );
    const abort = new AbortController();
    const ended = httpClient({ url }).stream(
      { path: '', signal: abort.signal },
      { onEvent: () => abort.abort() },
    );
    await expect(ended).resolves.toBeUndefined();
    await expect(closed).resolves.toEqual([]);
  });
});

describe('a self-signed certificate', () => {
  const { fingerprint256 } = new X509Certificate(certificate.cert);

  it.each([fingerprint256, fingerprint256.replaceAll(':', '').toLowerCase(), `  SHA256 ${fingerprint256}`])(
    'is trusted by the pin %s',
    async (fingerprint) => {
      const url = await serve(https.createServer(certificate, echo));
      const reply = await httpClient({ url, access, fingerprint }).fetch(call());
      expect(String(reply.body)).toBe('/x Bearer s3cret');
    },
  );

  it.each([undefined, 'AB'.repeat(32), fingerprint256.slice(0, 20), 'SHA256'])(
    'gets not one byte under the pin %s, and is reported',
    async (fingerprint) => {
      const server = https.createServer(certificate, echo);
      const received = [];
      server.on('secureConnection', (socket) => socket.on('data', (bytes) => received.push(bytes)));
      const client = httpClient({ url: await serve(server), access, fingerprint });
      const refusal = { sent: false, fingerprint: fingerprint256 };
      await expect(client.fetch(call('/x', {}))).rejects.toMatchObject(refusal);
      await expect(client.stream(call(), {})).rejects.toMatchObject(refusal);
      await once(server.close(), 'close');
      expect(received).toEqual([]);
    },
  );
});
