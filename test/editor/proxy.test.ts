import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { useEditor } from '../support/editorFixture';

const seen = [];
const proxy = createServer((request, response) => {
  seen.push(request.headers.authorization);
  response.writeHead(407).end();
}).on('connect', (_request, socket) => socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n'));

const editor = useEditor(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const settings = {
    'http.proxy': `http://127.0.0.1:${proxy.address().port}`,
    'http.useLocalProxyConfiguration': false,
  };
  return { user: settings, machine: settings, env: { no_proxy: '', NO_PROXY: '' } };
});
editor.keep(proxy);

const connect = (scheme) =>
  editor.connect(`reyn web: open ${scheme}://127.0.0.2:${proxy.address().port}/?token=through-a-proxy`);

async function expectRefusal(status) {
  await editor.panel.getByText(new RegExp(`The proxy did not let .* HTTP ${status}`)).waitFor();
  await editor.panel.getByRole('button', { name: 'Retry' }).waitFor();
  expect(await editor.quick.isVisible()).toBe(false);
}

test('a token for a loopback address that is proxied needs consent, and a 407 names the proxy', async () => {
  await connect('http');
  await editor.page.locator('.monaco-dialog-box').getByText('Send the token over plain HTTP?').waitFor();
  expect(seen).toEqual([]);
  await editor.dialog('Send Unencrypted');
  await expectRefusal(407);
  expect(seen).toContain('Bearer through-a-proxy');
});

test('a refused tunnel names the proxy, not the certificate', async () => {
  await connect('https');
  await expectRefusal(403);
});
