import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { isObject, parseJson } from '../json';
import { demoScript } from './script';
import { ScriptedSession, type SessionOptions } from './session';

export interface DemoServer {
  readonly url: string;
  readonly token: string;
  readonly session: ScriptedSession;
  /** Drops every open socket, as a network fault would. */
  cut(): void;
  dispose(): void;
}

/** Starts the scripted server on a free loopback port, behind a random token. */
export async function startDemoServer(options: Partial<SessionOptions> = {}): Promise<DemoServer> {
  const session = new ScriptedSession({
    script: demoScript,
    pace: { chunk: 12, milliseconds: 25 },
    lag: () => 40,
    ...options,
  });
  const token = randomBytes(24).toString('base64url');
  const server = createServer(reynRoutes(session, token)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    session,
    cut: () => server.closeAllConnections(),
    dispose() {
      session.dispose();
      server.close();
      server.closeAllConnections();
    },
  };
}

export function reynRoutes(session: ScriptedSession, token: string | undefined): RequestListener {
  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: unknown): void =>
      void response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost');
    if (pathname === '/health') return reply(200, { status: 'ok' });
    if (token !== undefined && request.headers.authorization !== `Bearer ${token}`)
      return reply(401, { error: 'authentication required' });
    if (pathname === '/api/agents') return reply(200, [{ name: 'default' }]);
    const [, agent, action] = /^\/agui\/chat\/([^/]+)(\/events|\/seize)?$/.exec(pathname) ?? [];
    if (agent !== 'default')
      return reply(404, agent ? { error: `agent '${agent}' not found` } : { detail: 'Not Found' });

    const id = searchParams.get('connection_id') ?? '';
    if (action === '/seize') return reply(...session.seize(id));
    if (action === '/events') {
      response.writeHead(200, { 'Content-Type': 'text/event-stream; charset=utf-8' });
      response.on(
        'close',
        session.connect(id, (event, data) =>
          response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`),
        ),
      );
      return;
    }
    const body = parseJson(await text(request));
    return isObject(body) ? reply(...session.post(id, body)) : reply(400, { error: 'invalid JSON' });
  }
  return (request, response) => void route(request, response).catch(() => response.destroy());
}
