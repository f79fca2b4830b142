import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { httpClient } from '../../../src/net/http';
import { ending, notices, openAgui } from '../../support/aguiChat';
import { call, finished, sse, started } from '../../support/aguiEvents';
import { listen } from '../../support/editorServers';

const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });

/** Answers as a CopilotKit runtime does, under `/multi` and `/single`. Its runs go on until `end` is called. */
async function runtime(path, { stopped = true, ...options } = {}) {
  const seen = { runs: [], stops: [] };
  const server = await listen(async (request, response) => {
    const body = await json(request);
    const reply = (status, value) => response.writeHead(status).end(JSON.stringify(value));
    const [, agentId, verb, threadId] =
      /^\/multi\/agent\/(\w+)\/(run|stop)\/?([^?]*)/.exec(request.url) ?? [];
    if (!verb && !body.method)
      return reply(400, { error: 'invalid_request', message: 'Missing method field' });
    if (body.method === 'info') return reply(200, { agents: { slow: {}, other: {} } });
    if (verb === 'stop' || body.method === 'agent/stop') {
      seen.stops.push(body.params ?? { agentId, threadId });
      return reply(200, { stopped });
    }
    seen.runs.push({ agentId: body.params?.agentId ?? agentId, threadId: (body.body ?? body).threadId });
    seen.end = () => response.end(sse([finished({ outcome: { type: 'cancelled' } })]));
    response
      .writeHead(200, { 'Content-Type': 'text/event-stream' })
      .write(sse([started, ...call('c', 'step')]));
  });
  onTestFinished(() => server.close());
  const http = httpClient({ url: server.url + path });
  return { seen, http, ...(await openAgui({ http, ...options })) };
}

test.each([
  ['/multi/agent/slow/run', undefined],
  ['/multi/agent/slow/run?region=eu', undefined],
  ['/single', 'slow'],
])('Stop at %s stops the run, and holds the next message until it has ended', async (path, agent) => {
  const { chat, conversation, seen } = await runtime(path, { agent });
  await chat.submit('go');
  await until(() => expect(ending(conversation)).toBe('running'));
  await chat.submit('next');
  chat.connection.stop();
  await until(() => expect(seen.stops).toEqual([{ agentId: 'slow', threadId: seen.runs[0].threadId }]));
  expect([conversation.status.stopping, seen.runs.length]).toEqual(['asked', 1]);
  seen.end();
  await until(() => expect(seen.runs).toHaveLength(2));
  expect(conversation.tree.root.first.row.state).toBe('cancelled');
});

test('Stop before the run has begun waits for it, and a second press ends the wait for its end', async () => {
  const { chat, conversation, seen } = await runtime('/multi/agent/slow/run');
  await chat.submit('go');
  chat.connection.stop();
  await until(() => expect(seen.stops).toHaveLength(1));
  expect(seen.runs).toHaveLength(1);
  chat.connection.stop();
  await until(() => expect(ending(conversation)).toBe('cancelled'));
});

test('a stop that the runtime does not confirm is not claimed', async () => {
  const { chat, conversation } = await runtime('/multi/agent/slow/run', { stopped: false });
  await chat.submit('go');
  await until(() => expect(ending(conversation)).toBe('running'));
  chat.connection.stop();
  await until(() => expect(ending(conversation)).toBe('abandoned'));
  expect(notices(conversation, 'info')).toEqual([expect.stringContaining('may still be working')]);
});

test('closing the chat stops the run', async () => {
  const { chat, conversation, seen } = await runtime('/multi/agent/slow/run');
  await chat.submit('go');
  await until(() => expect(ending(conversation)).toBe('running'));
  await chat.dispose();
  expect(seen.stops).toHaveLength(1);
});

test('a single route with several agents runs none until one is picked, and the thread keeps it', async () => {
  const { chat, conversation, dialogs, seen, http, reopen } = await runtime('/single', { agent: 'default' });
  await chat.submit('go');
  await until(() => expect(conversation.status.problem?.kind).toBe('agent'));
  expect([seen.runs, dialogs.pick.mock.calls]).toEqual([[], []]);
  dialogs.pick.mockResolvedValueOnce('other');
  await chat.connection.chooseAgent();
  chat.connection.open();
  await until(() => expect(ending(conversation)).toBe('running'));
  await (await reopen({ http, agent: 'slow' })).chat.submit('again');
  await until(() => expect(seen.runs.map(({ agentId }) => agentId)).toEqual(['other', 'other']));
});
