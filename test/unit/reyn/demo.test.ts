/** The whole host path over real sockets, against the scripted server. */
import { expect, it, onTestFinished, vi } from 'vitest';
import { startDemoServer } from '../../../src/demo/server';
import { parseCredential } from '../../../src/net/credential';
import { httpClient } from '../../../src/net/http';
import { ReynConnection } from '../../../src/reyn/connection';
import { listAgents, looksLikeReyn } from '../../../src/reyn/discovery';
import { makeChat, outline } from '../../support/chat';

const until = (holds) => vi.waitUntil(holds, { timeout: 30_000, interval: 10 });

async function demo() {
  const server = await startDemoServer({ pace: { chunk: 50, milliseconds: 1 } });
  const http = httpClient({ url: server.url, access: { credential: parseCredential(server.token) } });
  const made = makeChat((context) => new ReynConnection(context, http, 'default'));
  onTestFinished(() => made.chat.dispose().then(() => server.dispose()));
  made.chat.connection.open();
  await until(() => made.conversation.status.link === 'connected');
  return { ...made, server, http };
}

it('plays the tour, with its prompt answered after a reconnect', async () => {
  const { chat, conversation, server, logged } = await demo();
  await chat.submit('hello');
  await until(() => conversation.prompts.size > 0);
  server.cut();
  await until(() => logged.filter((line) => line.startsWith('Connected')).length === 2);
  await chat.answer([...conversation.prompts.keys()][0], { choice: 'yes' });
  await until(() => outline(conversation)[0] === 'turn hello [done]');
  expect(outline(conversation).filter((line) => line.startsWith('tool'))).toEqual(
    ['read_file', 'grep_files', 'edit_file'].map((tool) => `tool ${tool} [done]`),
  );
  expect(logged.join()).not.toContain(server.token);
});

it('stops a turn, and then runs the queued message', async () => {
  const { chat, conversation } = await demo();
  await chat.submit('slow');
  await until(() => outline(conversation).includes('tool exec [running]'));
  await chat.submit('markdown');
  chat.connection.stop();
  await until(() => outline(conversation).includes('turn markdown [done]'));
  expect(outline(conversation)).toEqual(
    expect.arrayContaining(['turn slow [cancelled]', 'tool exec [cancelled]']),
  );
});

it('is recognised as Reyn without a token, and lists its agents with one', async () => {
  const { server, http } = await demo();
  expect(await looksLikeReyn(httpClient({ url: server.url }))).toBe(true);
  expect(await listAgents(http)).toEqual(['default']);
});
