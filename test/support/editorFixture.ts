import { afterAll, afterEach, beforeAll } from 'vitest';
import { openEditor } from './editor';
import { aguiServer, reynServer } from './editorServers';

/** One VS Code for a test file. `editor` is usable once the tests run; a failing test leaves a screenshot. */
export function useEditor(options = {}) {
  const editor = {};
  const servers = [];
  beforeAll(
    async () =>
      void Object.setPrototypeOf(
        editor,
        await openEditor(typeof options === 'function' ? await options() : options),
      ),
  );
  afterEach(async ({ task }) => {
    // A prompt left open would keep its chat connected, and count in the next test's badge.
    for (const { session } of servers.filter((server) => server.session?.pending)) {
      session.post('', { type: 'cancel_inflight' });
      session.lanes.event('nudge', {});
    }
    if (task.result?.state !== 'fail') return;
    await editor.screenshot(`failed ${task.name.replace(/\W+/g, ' ').slice(0, 60)}`);
    await editor.page.keyboard.press('Escape');
  });
  afterAll(async () => {
    await editor.close?.();
    for (const server of servers) server.close();
  });

  /** Closes the server with the editor. */
  editor.keep = (server) => {
    servers.push(server);
    return server;
  };
  /** Starts a scripted server, and shows its chat in the sidebar. */
  editor.chatWith = async (serverOptions) => {
    const server = editor.keep(await reynServer(serverOptions));
    await editor.connectTo(server);
    return server;
  };
  /** The same for an AG-UI agent. `query` ends the address that is entered. */
  editor.chatWithAgent = async (answer, query = '') => {
    const server = editor.keep(await aguiServer(answer));
    await editor.connect(server.url + query);
    await editor.pick('AG-UI');
    await editor.status.getByText(server.url.slice('http://'.length)).waitFor();
    await editor.connected();
    return server;
  };
  return editor;
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);

export const paragraphs = (count, word = 'Paragraph') =>
  Array.from({ length: count }, (_, n) => `${word} ${n} of a long reply.`).join('\n\n');

export const asking = (asks) => [
  { text: 'Asking.', calls: [{ tool: 'ask_user', args: {}, result: { status: 'ok' }, asks }] },
  { text: 'Carried on.' },
];
