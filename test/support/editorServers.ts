import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { demoScript } from '../../src/demo/script';
import { reynRoutes } from '../../src/demo/server';
import { ScriptedSession } from '../../src/demo/session';
import { recorded } from '../../src/demo/turn';

export async function listen(handler, options = {}) {
  const server = createServer(options, handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut: () => server.closeAllConnections(),
    sockets: () => new Promise((resolve) => server.getConnections((_error, count) => resolve(count))),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** A scripted Reyn server that notes what it is sent. Unless `script` has rounds for a message, the demo answers it. */
export async function reynServer({
  script = {},
  agents = ['default'],
  token = 'test-token-123456',
  ...options
} = {}) {
  const seen = { posts: [], streams: 0 };
  const routes = new Map();
  const sessions = agents.map((agent) => {
    const session = new ScriptedSession({
      script: (text) => script[text] ?? demoScript(text),
      pace: { chunk: 40, milliseconds: 5 },
      lag: () => 10,
      ...options,
    });
    const post = session.post.bind(session);
    session.post = (id, body) => {
      seen.posts.push({ agent, ...body });
      return post(id, body);
    };
    routes.set(agent, reynRoutes(session, token));
    return session;
  });
  const server = await listen((request, response) => {
    const agent = /^\/agui\/chat\/([^/?]+)/.exec(request.url)?.[1];
    if (request.url.includes('/events')) seen.streams++;
    if (routes.has(agent)) request.url = request.url.replace(`/chat/${agent}`, '/chat/default');
    (routes.get(agent) ?? routes.get(agents[0]))(request, response);
  });
  return {
    ...server,
    token,
    seen,
    sessions,
    session: sessions[0],
    posted: (type) => seen.posts.filter((post) => post.type === type),
    close() {
      for (const session of sessions) session.dispose();
      server.close();
    },
  };
}

/** An AG-UI agent whose `answer(request)` gives the events inside a run and, last, perhaps its end. */
export async function aguiServer(answer) {
  const [requests, paths] = [[], []];
  const server = await listen(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const body = await json(request);
    requests.push(body);
    paths.push(request.url);
    const ids = { threadId: body.threadId, runId: body.runId };
    const events = answer(body);
    const end = events.at(-1)?.type.startsWith('RUN_') ? events.pop() : { type: 'RUN_FINISHED' };
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    response.end(
      [{ type: 'RUN_STARTED', ...ids }, ...events, { ...ids, ...end }]
        .map((event) => `data: ${JSON.stringify(event)}\n\n`)
        .join(''),
    );
  });
  return { ...server, url: `${server.url}/agent`, requests, paths };
}

export const longHistory = (turns) =>
  Array.from({ length: turns }, (_, n) => [
    recorded('user', `Question ${n}`),
    recorded('agent', `Answer **${n}** of the old conversation.`),
  ]).flat();
