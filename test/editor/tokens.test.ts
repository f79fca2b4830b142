import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reynRoutes } from '../../src/demo/server';
import { certificate } from '../support/certificate';
import { pause, useEditor } from '../support/editorFixture';
import { listen, reynServer } from '../support/editorServers';

const FROM_ENVIRONMENT = 'environment-token-77';
const editor = useEditor({
  env: { REYN_WEB_AUTH_TOKEN: FROM_ENVIRONMENT },
  files: { 'src/app.py': 'one\ntwo\n' },
});
const dialog = () => editor.page.locator('.monaco-dialog-box');

/** The routes of a scripted server, noting each token that they are sent. */
async function watched(token, options) {
  const { session } = editor.keep(await reynServer(options));
  const tokens = [];
  const routes = reynRoutes(session, token);
  const handler = (request, response) => {
    if (request.headers.authorization) tokens.push(request.headers.authorization);
    routes(request, response);
  };
  return { tokens, handler };
}

/** A loopback address that the client does not know as one, so it stands for another machine. */
const elsewhere = ({ url }) => url.replace('127.0.0.1', '[::ffff:7f00:1]');

/** Several requests, since later ones can reuse a socket or a TLS session. */
async function converse() {
  await editor.connected();
  await editor.say('ask');
  await editor.prompt().getByRole('button', { name: 'pytest' }).click();
  await editor.log.getByText('Noted, as far as').waitFor();
}

test("the environment's token goes to Reyn on loopback, and never to an AG-UI agent", async () => {
  const reyn = editor.keep(await reynServer({ token: FROM_ENVIRONMENT }));
  await editor.connect(reyn.url);
  await editor.connected();

  const headers = [];
  const agent = editor.keep(
    await listen((request, response) =>
      response.writeHead(headers.push(request.headers.authorization) && 404).end(),
    ),
  );
  await editor.connect(`${agent.url}/agent`);
  await editor.pick('AG-UI');
  await editor.status.getByText('New thread').waitFor();
  await editor.connected();
  await editor.say('Hello');
  await editor.panel.getByText('Not sent').waitFor();
  await editor.screenshot('not-sent');
  expect(new Set(headers)).toEqual(new Set([undefined]));
});

test('another machine gets a token over plain HTTP only with consent', async () => {
  const { tokens, handler } = await watched(FROM_ENVIRONMENT);
  await editor.connect(elsewhere(editor.keep(await listen(handler))));
  await dialog().getByText('Use REYN_WEB_AUTH_TOKEN for this server?').waitFor();
  await editor.dialog('Use It');
  await dialog().getByText('Send the token over plain HTTP?').waitFor();
  await editor.dialog('Cancel');
  await editor.screenshot('needs-token');
  await editor.panel.getByRole('button', { name: 'Enter Token…' }).click();
  await editor.dialog('Use It');
  expect(tokens).toEqual([]);
  await editor.dialog('Send Unencrypted');
  await editor.connected();
});

test("another machine's paths open only through its root", async () => {
  const calls = [{ tool: 'read_file', args: { path: '/srv/app/src/app.py', offset: 1 }, result: {} }];
  const { handler } = await watched(undefined, { script: { go: [{ text: '', calls }] } });
  const url = elsewhere(editor.keep(await listen(handler)));
  await editor.connect(url);
  await editor.status.getByText(url.slice('http://'.length)).waitFor();
  await editor.connected();
  await editor.say('go');
  const path = editor.log.getByRole('button', { name: '/srv/app/src/app.py' });
  await path.click();
  await editor.panel.getByText(/is on the server's machine/).waitFor();

  editor.setMachine({ 'reyn.servers': [{ name: 'remote', url, root: '/srv/app' }] });
  await expect
    .poll(async () => (await path.click(), editor.page.locator('.statusbar').textContent()))
    .toContain('Ln 2, Col 1');
});

// VS Code sends requests to other machines through its own proxy agent.
test.each(['127.0.0.1', '[::ffff:7f00:1]'])(
  'a self-signed certificate at %s is approved before any token is sent, and then pinned',
  async (host) => {
    const { tokens, handler } = await watched('tls-token-1234');
    const server = createServer(certificate, handler).listen(0, '127.0.0.1');
    editor.keep({ close: () => server.close().closeAllConnections() });
    await once(server, 'listening');
    await editor.connect(`reyn web: open https://${host}:${server.address().port}/?token=tls-token-1234`);
    const { fingerprint256 } = new X509Certificate(certificate.cert);
    await dialog().getByText(fingerprint256).waitFor();
    expect(tokens).toEqual([]);
    await editor.dialog('Trust');
    await expect.poll(() => tokens).toContain('Bearer tls-token-1234');
    await converse();
    expect(readFileSync(editor.machineSettings, 'utf8')).toContain(fingerprint256);
  },
);

test('a Unix socket needs no token', async () => {
  const { handler } = await watched(undefined);
  const path = join(editor.root, 'reyn.sock');
  const server = createPlainServer(handler).listen(path);
  editor.keep({ close: () => server.close().closeAllConnections() });
  await editor.connect(`unix:${path}`);
  await editor.status.getByText('reyn.sock').waitFor();
  await converse();
  expect(await editor.panel.locator('.stuck').count()).toBe(0);
});

test("a key in an agent's address is sent there, also after a reload, and reaches no file", async () => {
  const echo = () => [{ type: 'RUN_ERROR', message: 'Bad key sk-in-the-query' }];
  const server = await editor.chatWithAgent(echo, '?key=sk-in-the-query');
  await pause(1_500);
  await editor.reload();
  await editor.connected();
  await editor.say('Hello');
  await editor.log.getByText('Bad key ••••••••').waitFor();
  await editor.idle();
  await pause(1_500);
  expect(server.paths).toEqual(['/agent?key=sk-in-the-query']);
  expect(editor.filesHolding('sk-in-the-query')).toEqual([]);
});

test('an old start-up line does not replace the token that works', async () => {
  const server = await editor.chatWith();
  await editor.connect(`reyn web: open ${server.url}/?token=from-yesterday`);
  await pause(1_500);
  await editor.reload();
  await editor.connected();
});

test('a restart with a new token leaves the keyboard where it is', async () => {
  let { handler } = await watched('first-token');
  const server = editor.keep(await listen((request, response) => handler(request, response)));
  await editor.connectTo({ url: server.url, token: 'first-token' });
  await editor.composer.click();
  ({ handler } = await watched('second-token'));
  server.cut();
  const enterToken = editor.panel.getByRole('button', { name: 'Enter Token…' });
  await enterToken.waitFor();
  await editor.page.keyboard.type('still typing', { delay: 80 });
  expect(await editor.composer.inputValue()).toBe('still typing');
  await enterToken.click();
  await editor.enter('Token for', 'second-token');
  await editor.connected();
});
