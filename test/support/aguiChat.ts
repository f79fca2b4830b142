import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { AguiConnection } from '../../src/agui/connection';
import { ThreadStore } from '../../src/agui/store';
import { eventReader } from '../../src/net/eventStream';
import { RecordingConnection } from '../../src/recording/connection';
import { readRecording } from '../../src/recording/read';
import { sse } from './aguiEvents';
import { makeChat, rowsOf, sharedVault } from './chat';

export const tick = () => new Promise((resolve) => setImmediate(resolve));

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'reyn-threads-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A network on which the test answers the newest request. */
function scriptedAgent(eventLimit) {
  let newest;
  const settle = (how) => async (value) => {
    newest[how](value);
    await tick();
  };
  const agent = {
    requests: [],
    http: {
      url: 'http://127.0.0.1/agent',
      stream: ({ body, signal }, handlers) =>
        new Promise((resolve, reject) => {
          agent.requests.push(JSON.parse(JSON.stringify(body)));
          newest = { feed: eventReader(handlers, eventLimit), resolve, reject, signal };
          signal.addEventListener('abort', () => resolve(undefined));
        }),
    },
    aborted: () => newest.signal.aborted,
    write: (chunk) => newest.feed(chunk),
    emit: (...events) => newest.feed(sse(events.flat())),
    close: settle('resolve'),
    fail: settle('reject'),
    refuse: (status, body = {}) =>
      agent.close({ status, contentType: 'application/json', body: Buffer.from(JSON.stringify(body)) }),
    reply(...events) {
      agent.emit(...events);
      return agent.close();
    },
  };
  return agent;
}

/** A connected chat with an AG-UI agent. Passing an earlier chat's `folder` and `stored` reopens it. */
export async function openAgui(options = {}) {
  const { folder = temporaryFolder(), checkOrder = true } = options;
  const agent = scriptedAgent(options.eventLimit);
  const store = new ThreadStore(folder, options.vault ?? sharedVault);
  const made = makeChat(
    (context) =>
      new AguiConnection(context, options.http ?? agent.http, store, { checkOrder, agent: options.agent }),
    options,
  );
  const { chat, conversation, stored } = made;
  onTestFinished(() => chat.dispose());
  chat.connection.open();
  while (conversation.status.link !== 'connected') await tick();
  return {
    ...made,
    agent,
    store,
    folder,
    /** Sends a message, and has the agent reply with these events. */
    async say(message, ...events) {
      await chat.submit(message);
      await agent.reply(...events);
    },
    /** Closes the chat and reads its thread from disk. */
    async thread() {
      await chat.dispose();
      return (await store.read(stored.value.thread)).data;
    },
    /** Closes the chat and gives the readable lines of its threads' files. */
    async files() {
      await chat.dispose();
      return readdirSync(folder)
        .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n', 2))
        .join('\n');
    },
    async reopen(more = {}) {
      await chat.dispose();
      return openAgui({ folder, stored, ...more });
    },
  };
}

/** A chat after the message "go" and a reply of these events. */
export async function played(...events) {
  const open = await openAgui();
  await open.say('go', ...events);
  return open;
}

export function openRecording(saved) {
  const made = makeChat((context) => new RecordingConnection(context, readRecording(saved)));
  made.chat.connection.open();
  return made;
}

/** What the state inspector shows. */
export async function inspectedState({ chat, dialogs }) {
  await chat.run('/state');
  return JSON.parse(dialogs.show.mock.lastCall[1]);
}

const isDrawn = ({ row }) =>
  row.kind !== 'tools' && (row.text !== '' || !/^(reply|reasoning)$/.test(row.kind));

/** The grouped view as lines, indented inside subagents. A finished reply has no mark. */
export function transcript(conversation) {
  const depth = ({ parent }) => (parent ? depth(parent) + Number(parent.row.kind === 'subagent') : 0);
  return conversation.tree.root
    .descendants()
    .filter(isDrawn)
    .map((node) => {
      const { kind, level, origin, text, subject, state } = node.row;
      const isQuiet = state === 'done' && (kind === 'reply' || kind === 'reasoning');
      const words = [origin ?? level ?? kind, text, subject, state && !isQuiet && `[${state}]`];
      return '  '.repeat(depth(node)) + words.filter(Boolean).join(' ');
    });
}

export const arrivalOrder = (conversation) =>
  conversation.journal.tree.root.children.map(({ row }) =>
    [row.origin, row.subject && `(${row.subject})`, row.text].filter(Boolean).join(' '),
  );

export const notices = (conversation, level) =>
  rowsOf(conversation)
    .filter((row) => row.level === level)
    .map((row) => row.text);

export const ending = (conversation) => conversation.tree.lastTurn.row.state;

export const spinning = (conversation) =>
  conversation.tree.root
    .descendants()
    .filter(({ row }) => row.state === 'running')
    .map(({ row }) => row.id);
