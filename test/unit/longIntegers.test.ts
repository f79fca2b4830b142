import fc from 'fast-check';
import { text as textOf } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportJson } from '../../src/conversation/export';
import { parseJson, writeJson } from '../../src/json';
import { httpClient } from '../../src/net/http';
import { openAgui } from '../support/aguiChat';
import { call, pause, patch, sse, started, state } from '../support/aguiEvents';
import { posted } from '../support/chat';
import { listen } from '../support/editorServers';
import { connected } from '../support/reyn';

const ID = '1234567890123456789';
const withId = (text) => text.replaceAll('"ID"', ID);

test('JSON comes back as it went, whatever integers it holds', () => {
  const property = fc.property(fc.jsonValue(), fc.bigInt(), (value, integer) => {
    const text = `[${JSON.stringify(value)},{"__proto__":${integer}},"${integer}n"]`;
    expect(writeJson(parseJson(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});

test('one survives in a prompt, a form, the state, a reload and the next request', async () => {
  const bodies = [];
  const responseSchema = {
    properties: { approved: { type: 'boolean' }, copy: { type: 'integer', minimum: 1 } },
  };
  const events = [
    started,
    state({ a: 'ID' }),
    patch({ op: 'copy', from: '/a', path: '/b' }, { op: 'test', path: '/b', value: 'ID' }),
    ...call('c', 'rm', `{"id":${ID}}`),
    pause({ id: 'i', reason: 'tool_call', toolCallId: 'c', responseSchema }),
  ];
  const server = await listen(async (request, response) => {
    bodies.push(await textOf(request));
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(withId(sse(events)));
  });
  onTestFinished(() => server.close());
  const http = httpClient({ url: server.url });
  const first = await openAgui({ http });
  await first.chat.submit('go');
  await vi.waitFor(() => expect(first.conversation.prompts.size).toBe(1), { timeout: 20_000 });
  const { chat, conversation } = await first.reopen({ http });
  expect(conversation.prompts.get('i').args).toBe(`id: ${ID}`);
  await chat.answer('i', { choice: 'approve', values: { copy: ID } });
  await vi.waitFor(() => expect(bodies).toHaveLength(2), { timeout: 20_000 });
  expect(bodies[1]).toContain(`"state":{"a":${ID},"b":${ID}}`);
  expect(bodies[1]).toContain(`"payload":{"approved":true,"copy":${ID}}`);
});

test("one survives in a Reyn call's row and export", () => {
  const { chat, conversation, wire } = connected();
  wire.start('go');
  const data = { chain_id: 'c', tool: 'lookup', args: { id: 'ID' } };
  wire.last.onEvent(withId(JSON.stringify({ _reyn: { frame: 'event', type: 'tool_called', data } })));
  expect(JSON.stringify(posted(chat))).toContain(`"args":"id: ${ID}"`);
  expect(exportJson(conversation)).toContain(`"id": ${ID}`);
});
