/** A bare browser in which the shipped page runs against the real host code, and the peers run alone. */
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Presenter } from '../src/chat/presenter';
import { httpClient } from '../src/net/http';
import { ReynConnection } from '../src/reyn/connection';
import { launchBrowser } from '../test/support/editor';
import { listen, reynServer } from '../test/support/editorServers';
import { appearance, openChat, until } from './chat';
import { OUT } from './peers';
import { meter, pause } from './report';

const TYPES = { '.js': 'text/javascript', '.css': 'text/css' };
const COLOURS = [
  'foreground',
  'editor-foreground',
  'textLink-foreground',
  'icon-foreground',
  'symbolIcon-methodForeground',
  'debugTokenExpression-string',
  'debugTokenExpression-number',
];
const THEME = `--vscode-font-size:13px;--vscode-font-family:sans-serif;${COLOURS.map((name, index) => `--vscode-${name}:hsl(${index * 50} 50% 25%)`).join(';')}`;
const BRIDGE = `new EventSource('/host').onmessage = ({ data }) => dispatchEvent(new MessageEvent('message', { data: JSON.parse(data) }));
  acquireVsCodeApi = () => ({ postMessage: (message) => toHost(message), getState() {}, setState() {} });`;
const html = (entry, script = '') =>
  `<!doctype html><html style="${THEME}"><link rel="stylesheet" href="${entry}.css"><body style="margin:0"><script>${script}</script><script type="module" src="${entry}.js"></script>`;

export async function openStage() {
  const browser = await launchBrowser();
  let toPage;
  const files = await listen(async ({ url }, response) => {
    if (url === '/host')
      return (toPage = response.writeHead(200, { 'Content-Type': 'text/event-stream' })).flushHeaders();
    if (!extname(url))
      return response
        .writeHead(200, { 'Content-Type': 'text/html' })
        .end(url === '/' ? html('/page/main', BRIDGE) : html(url));
    const content = await readFile(join(url.startsWith('/page/') ? 'dist' : OUT, url)).catch(() => '');
    response
      .writeHead(200, { 'Content-Type': TYPES[extname(url)] ?? 'application/octet-stream' })
      .end(content);
  });

  async function open(path, onIntent) {
    const page = await browser.newPage({ viewport: { width: 420, height: 800 } });
    await page.exposeFunction('toHost', ({ intent }) => onIntent(intent));
    await page.goto(files.url + path);
    await pause(300);
    return { page, read: await meter(page) };
  }

  return {
    peer: (name) => open(`/peers/${name}`),
    /** The panel, loaded and connected. It is blank until `presenter.start()`. */
    async panel(history = []) {
      const server = await reynServer({ history: [...history] });
      const http = httpClient({
        url: server.url,
        access: { credential: { header: 'Authorization', value: `Bearer ${server.token}` } },
      });
      const chat = openChat((context) => new ReynConnection(context, http, 'default'));
      await until(chat, ({ link }) => link === 'connected');
      const posts = [];
      const post = (message) => {
        posts.push(performance.now());
        toPage.write(`data: ${JSON.stringify(message)}\n\n`);
      };
      const presenter = new Presenter('bench', chat, { post, appearance });
      const { page, read } = await open('/', (intent) => {
        if (intent.type === 'anchor') void presenter.anchor(intent.id, false);
        if (intent.type === 'fold') presenter.fold(intent.id, intent.expanded);
      });
      const close = async () => {
        presenter.dispose();
        await Promise.all([page.close(), chat.dispose()]);
        server.close();
      };
      return { page, read, presenter, posts, session: server.session, close };
    },
    async close() {
      await browser.close();
      files.close();
    },
  };
}

/** Fails unless the whole text was drawn, and its code coloured. */
export async function checkDrawn(root, name, { text }) {
  const { ends, colours } = await root.locator('body').evaluate((body) => ({
    ends: body.textContent.includes('Finis.'),
    colours: new Set(
      [...body.querySelectorAll('pre span')].map((span) => span.className + span.style.cssText),
    ).size,
  }));
  if (!ends || (text.includes('```') && colours < 4))
    throw new Error(`${name} did not finish drawing (${colours} colours).`);
}
