/** One measurement of the host, in a process of its own: `node hostTask.js TASK URL SIZE RUNS`. Prints the last run as JSON. */
import { HttpAgent } from '@ag-ui/client';
import { createParser } from 'eventsource-parser';
import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AguiConnection } from '../src/agui/connection';
import { ThreadStore } from '../src/agui/store';
import { newThread } from '../src/agui/thread';
import { Presenter } from '../src/chat/presenter';
import { nothingSaved } from '../src/chat/saved';
import { Conversation } from '../src/conversation/conversation';
import { Vault } from '../src/chat/vault';
import { Mask } from '../src/conversation/mask';
import { exportJson, exportMarkdown } from '../src/conversation/export';
import { findMatches } from '../src/conversation/find';
import { rowText } from '../src/conversation/rowText';
import { httpClient } from '../src/net/http';
import { ReynConnection } from '../src/reyn/connection';
import { ReynDecoder } from '../src/reyn/decoder';
import { appearance, openChat, until } from './chat';

const [task, url, size, runs] = process.argv.slice(2);
const messages = () =>
  Array.from({ length: Number(size) }, (_, n) => ({
    id: `m${n}`,
    role: n % 2 ? 'assistant' : 'user',
    content: `An earlier message, number ${n}, of ordinary length for a chat.`,
  }));

/** A forced collection also discards compiled code, which a warm run is meant to keep. */
const collect = () => runs === '1' && globalThis.gc();

/** CPU time of the whole process, and the growth of its heap. */
async function measure(work) {
  collect();
  const [before, heap] = [process.cpuUsage(), process.memoryUsage().heapUsed];
  globalThis.kept = await work();
  const { user, system } = process.cpuUsage(before);
  collect();
  return { cpu: (user + system) / 1000, heap: (process.memoryUsage().heapUsed - heap) / 2 ** 20 };
}

const floor = (method) =>
  new Promise((resolve) => {
    let last;
    const parser = createParser({ onEvent: ({ data }) => (last = [JSON.parse(data), last?.[0]]) });
    request(url, { method }, (response) =>
      response
        .setEncoding('utf8')
        .on('data', parser.feed)
        .on('end', () => resolve(last)),
    ).end();
  });

/** A chat with a visible view, as in use. */
function shown(chat) {
  const presenter = new Presenter('bench', chat, { post: (message) => JSON.stringify(message), appearance });
  presenter.start();
  return presenter;
}

async function reyn() {
  const chat = openChat((context) => new ReynConnection(context, httpClient({ url }), 'default'));
  const presenter = shown(chat);
  await until(chat, ({ link }) => link === 'connected');
  return { chat, presenter };
}

async function turn(chat) {
  await chat.submit('Go');
  await until(chat, ({ busy }) => busy);
  await until(chat, ({ busy }) => !busy);
  const { row } = chat.conversation.tree.lastTurn;
  if (row.state !== 'done') throw new Error(`The turn ended as ${row.state}.`);
}

async function withThread(work, pause) {
  const folder = mkdtempSync(join(tmpdir(), 'reyn-bench-'));
  const store = new ThreadStore(folder, new Vault({ get() {}, set() {} }));
  const thread = await store.write({ ...newThread(), messages: messages(), pause }, new Mask(), undefined);
  const open = async () => {
    const chat = openChat(
      (context) => new AguiConnection(context, httpClient({ url }), store, { checkOrder: true }),
      {
        ...nothingSaved(),
        thread,
      },
    );
    shown(chat);
    await until(chat, ({ link }) => link === 'connected');
    if (chat.conversation.tree.size < Number(size)) throw new Error('The thread did not open.');
    return chat;
  };
  return work(open).finally(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
}

/** From the answer until the resumed run has ended and its thread is on disk. */
const answering = (answer) =>
  withThread(
    async (open) => {
      const chat = await open();
      return measure(async () => {
        await chat.answer('i', answer);
        await until(chat, ({ busy }) => !busy);
        if (chat.conversation.prompts.size > 0) throw new Error('The answer was not taken.');
        await chat.close();
      });
    },
    { dialect: 'standard', interrupts: [{ id: 'i', reason: 'input' }] },
  );

const QUERIES = ['r', 're', 'ret', 'retr', 'retry', 'retry b', 'retry because', 'no such text'];

const TASKS = {
  floor: () => measure(() => floor('PUT')),
  reynTurn: async () => {
    const { chat } = await reyn();
    return measure(() => turn(chat));
  },
  aguiTurn: () =>
    withThread(async (open) => {
      const chat = await open();
      return measure(() => turn(chat));
    }),
  client() {
    const agent = new HttpAgent({ url, initialMessages: messages() });
    return measure(() => agent.runAgent());
  },
  async parse() {
    const text = await (await fetch(url, { method: 'PUT' })).text();
    return measure(() => JSON.parse(text));
  },
  /** The same text as `parse` gets, through the decoder into the model. */
  async model() {
    const text = await (await fetch(url, { method: 'PUT' })).text();
    const http = {
      url,
      stream: (_call, { onEvent }) =>
        new Promise(() =>
          [text, '{"_reyn":{"frame":"state","snapshot":{}}}'].forEach((data) => onEvent(data)),
        ),
    };
    return measure(async () => {
      const chat = openChat((context) => new ReynConnection(context, http, 'default'));
      await until(chat, ({ link }) => link === 'connected');
      return chat;
    });
  },
  connect: () =>
    measure(async () => {
      const { chat } = await reyn();
      if (chat.conversation.tree.size < Number(size)) throw new Error('The history was not loaded.');
      return chat;
    }),
  /** The history comes again, and is compared with the rows shown. */
  async reconnect() {
    const text = await (await fetch(url, { method: 'PUT' })).text();
    const decoder = new ReynDecoder({
      conversation: new Conversation(),
      memory: nothingSaved(),
      log: { trace() {} },
    });
    const take = () => decoder.decode(JSON.parse(text)._reyn, {});
    take();
    return measure(take);
  },
  openThread: () => withThread((open) => measure(open)),
  answer: () => answering({ text: 'main' }),
  // One of the earlier messages holds it, so the thread is stored masked and sealed.
  secretAnswer: () => answering({ text: 'number 100,', secret: true }),
  async uses() {
    const { chat, presenter } = await reyn();
    const { conversation } = chat;
    const { tree, mask } = conversation;
    await turn(chat);
    const cpu = async (work) => (await measure(work)).cpu;
    const cold = await cpu(() => findMatches(tree, 'x', mask));
    const find = await cpu(() => QUERIES.map((query) => findMatches(tree, query, mask)));
    const texts = JSON.parse(JSON.stringify(tree.root.descendants().map(({ row }) => rowText(row))));
    const scan = await cpu(() =>
      QUERIES.map((query) => texts.map((text) => text.toLowerCase().split(query).length - 1)),
    );
    return {
      cold,
      find: find / QUERIES.length,
      scan: scan / QUERIES.length,
      arrival: await cpu(() => presenter.toggleArrivalOrder()),
      markdown: await cpu(() => exportMarkdown(conversation)),
      json: await cpu(() => exportJson(conversation)),
    };
  },
};

async function main() {
  for (let run = 1; run < Number(runs); run++) await TASKS[task]();
  process.stdout.write(JSON.stringify(await TASKS[task]()), () => process.exit());
}

void main();
