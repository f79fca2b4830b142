/** The extension host: bytes to model, find, export and threads. The server runs here, and each measurement in a child. */
import { build } from 'esbuild';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { listen } from '../test/support/editorServers';
import { OUT } from './peers';
import { atLeast, atMost, medians, table } from './report';
import { history } from './workloads';

const sse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const words = (count) => Array.from({ length: count }, (_, n) => `word${n % 97} `);
const chain_id = '0123456789abcdef0123456789abcdef';
const event = (type, data, beside) => ({
  ...beside,
  _reyn: {
    frame: 'event',
    type,
    data: { chain_id, agent_id: 'reyn/host', emitter: chain_id.slice(16), audit_seq: 1, ...data },
  },
});
const busy = (turn_active) => ({ _reyn: { frame: 'state_delta', delta: { turn_active } } });

const reynTurn = (inside) => [
  sse([event('turn_started', { kind: 'user', seq: 1 }), busy(true)]),
  sse([...inside, event('turn_completed'), event('turn_settled'), busy(false)]),
];
const reynDeltas = (count) =>
  reynTurn(
    words(count).map((text) =>
      event('agent_delta', { text, round_index: 1 }, { messageId: chain_id, role: 'assistant', delta: text }),
    ),
  );
const reynResult = (megabytes) =>
  reynTurn([
    event('tool_called', { tool: 'exec', args: {} }),
    event('tool_returned', {
      tool: 'exec',
      result: { stdout: 'sixteen letters\n'.repeat(megabytes * 65_536) },
    }),
  ]);
/** As Reyn sends it: the conversation in the standard's shape, and then in its own. */
function snapshotOf(entries) {
  const messages = entries
    .filter(({ kind }) => kind === 'user' || kind === 'agent')
    .map(({ kind, text }) => ({ role: kind === 'user' ? kind : 'assistant', content: text }));
  return {
    messages,
    _reyn: { frame: 'messages', messages: entries.map((entry) => ({ frame: 'display', ...entry })) },
  };
}

const messageId = '3f2b8c1e-5a47-4d09-9c6e-7b1d2e8f4a60';
const ids = { threadId: 't', runId: 'r' };
const aguiRun = (deltas) =>
  sse([
    { type: 'RUN_STARTED', ...ids },
    { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
    ...words(deltas).map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
    { type: 'TEXT_MESSAGE_END', messageId },
    { type: 'RUN_FINISHED', ...ids },
  ]);

/** A slow peer can be busy for longer than an idle socket lasts, and would then write to a closed one. */
const KEEP_SOCKETS = { keepAliveTimeout: 0 };

export default async function run() {
  const outfile = join(OUT, 'hostTask.js');
  await build({
    entryPoints: ['bench/hostTask.ts'],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node22',
    logLevel: 'error',
  });

  /** A GET is Reyn's stream, on which a POST starts `turn`; any other request gets `body` whole. */
  const task = (name, { frames = 0, turn, body, size = 0, bare = false, runs = 1 }) => {
    const snapshot = bare
      ? { _reyn: { frame: 'messages', messages: history(frames) } }
      : snapshotOf(history(frames));
    return async () => {
      let stream;
      const server = await listen((request, response) => {
        request.resume().on('end', () => {
          const isMessage = stream && request.method === 'POST';
          response.writeHead(200, { 'Content-Type': isMessage ? 'application/json' : 'text/event-stream' });
          if (request.method === 'GET')
            return (stream = response).write(sse([snapshot, { _reyn: { frame: 'state', snapshot: {} } }]));
          if (!isMessage) return response.end(body ?? JSON.stringify(snapshot));
          response.end('{"status":"ok","msg_id":"m"}');
          stream.write(turn[0]);
          setTimeout(() => stream.write(turn[1]), 20);
        });
      }, KEEP_SOCKETS);
      const { stdout } = await promisify(execFile)(process.execPath, [
        '--expose-gc',
        outfile,
        name,
        server.url,
        String(size),
        String(runs),
      ]).finally(server.close);
      return JSON.parse(stdout);
    };
  };

  const [turn, aguiDeltas] = [reynDeltas(20_000), aguiRun(20_000)];
  const row = table(
    '20,000 deltas, bytes to model (CPU ms)',
    "The process's reply",
    'Protocol',
    'Earlier messages',
    'Host',
    'Floor',
    'Host / floor',
    '`@ag-ui/client`',
    'Client / host',
  );
  for (const [runs, size, target] of [1, 6].flatMap((runs) => [
    [runs, 0, 5],
    [runs, 2_000, 50],
  ])) {
    const { reyn, reynFloor, agui, aguiFloor, client } = await medians({
      reyn: task('reynTurn', { frames: size, turn, runs }),
      reynFloor: task('floor', { body: turn.join(''), runs }),
      agui: task('aguiTurn', { body: aguiDeltas, size, runs }),
      aguiFloor: task('floor', { body: aguiDeltas, runs }),
      client: task('client', { body: aguiDeltas, size, runs }),
    });
    for (const [name, { cpu }, floor] of [
      ['Reyn', reyn, reynFloor],
      ['AG-UI', agui, aguiFloor],
    ]) {
      row(
        runs === 1 ? 'First' : 'Sixth',
        name,
        size,
        cpu,
        floor.cpu,
        atMost(cpu / floor.cpu, 2),
        client.cpu,
        atLeast(client.cpu / cpu, target),
      );
    }
  }

  const { parse, model, few, many, one, ten, tenth, whole, short, long, near, far } = await medians({
    parse: task('parse', { frames: 40_000 }),
    model: task('model', { frames: 40_000 }),
    few: task('uses', { frames: 200, turn: reynDeltas(200) }),
    many: task('uses', { frames: 40_000, turn }),
    one: task('reynTurn', { turn: reynResult(1) }),
    ten: task('reynTurn', { turn: reynResult(10) }),
    tenth: task('connect', { frames: 40_000, size: 40_000, bare: true }),
    whole: task('connect', { frames: 400_000, size: 400_000, bare: true }),
    near: task('reconnect', { frames: 200 }),
    far: task('reconnect', { frames: 40_000 }),
    short: task('openThread', { size: 200 }),
    long: task('openThread', { size: 40_000 }),
  });
  const large = table('Large inputs on the host', 'Work', 'Host', 'Beside', 'Which takes', 'Ratio');
  const compare = (work, value, beside, other, target) =>
    large(work, value, beside, other, atMost(value / other, target));
  compare('A 40,000-frame history, text to model (CPU ms)', model.cpu, '`JSON.parse`', parse.cpu, 2);
  compare('Find in it (CPU ms a query)', many.find, 'a plain scan', many.scan, 2);
  compare('A 10 MB tool result (CPU ms)', ten.cpu, '1 MB', one.cpu, 12);
  compare('The same (heap MB)', ten.heap, '1 MB', one.heap, 12);
  compare('400,000 frames (CPU ms)', whole.cpu, '40,000', tenth.cpu, 12);
  compare('The same (heap MB)', whole.heap, '40,000', tenth.heap, 12);

  const other = table('Other work on the host (CPU ms)', 'Work', '200 frames or messages', '40,000');
  other('Merging the history after a reconnect', near.cpu, far.cpu);
  other('The first find', few.cold, many.cold);
  other('Opening the arrival-order view (200 and 20,000 events)', few.arrival, many.arrival);
  other('Export as Markdown', few.markdown, many.markdown);
  other('Export as JSON', few.json, many.json);
  other('Opening a stored thread', short.cpu, long.cpu);
  const body = aguiRun(10);
  for (const [work, name] of [
    ['Answering an interrupt, with the resumed run and its save', 'answer'],
    ['The same with a secret answer that the thread holds', 'secretAnswer'],
  ]) {
    const { small, large } = await medians({
      small: task(name, { body, size: 200 }),
      large: task(name, { body, size: 40_000 }),
    });
    other(work, small.cpu, large.cpu);
  }
}
