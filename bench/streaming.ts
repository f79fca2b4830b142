/** The page's main thread while a reply streams, beside the peers. */
import { UPDATE_INTERVAL } from '../src/chat/presenter';
import { beginTurn } from './chat';
import { buildPeers, PEERS } from './peers';
import { atLeast, atMost, medians, pause, stream, table } from './report';
import { checkDrawn, openStage } from './stage';
import { WORKLOADS } from './workloads';

const SETTLE = 400;

/** Streams into an open panel. The tenths are CPU time per update. */
export async function streamInto({ page, read, posts, session }, workload) {
  const marks = [];
  const mark = () => {
    const updates = posts.length;
    marks.push(read().then((counters) => ({ ...counters, updates })));
  };
  mark();
  await marks[0];
  const turn = beginTurn(session, 'turn');
  const started = performance.now();
  await stream(workload, (piece, progress) => {
    if (progress >= [0, 0.1, 0.9][marks.length]) mark();
    turn.delta(piece);
  });
  const seconds = (performance.now() - started) / 1000;
  turn.end(workload.text);
  await pause(SETTLE);
  mark();
  const [start, early, late, end] = await Promise.all(marks);
  await checkDrawn(page, 'The panel', workload);
  const each = (from, to) => (to.cpu - from.cpu) / (to.updates - from.updates);
  return {
    cpu: end.cpu - start.cpu,
    script: end.script - start.script,
    layout: end.layout - start.layout,
    first: each(start, early),
    last: each(late, end),
    rate: (end.updates - start.updates) / seconds,
  };
}

export async function ours(stage, workload) {
  const panel = await stage.panel();
  panel.presenter.start();
  await pause(SETTLE);
  return streamInto(panel, workload).finally(panel.close);
}

async function peer(stage, name, workload, interval) {
  const { page, read } = await stage.peer(name);
  const before = await read();
  await page.evaluate((options) => window.play(options), { ...workload, interval });
  await pause(SETTLE);
  const cpu = (await read()).cpu - before.cpu;
  await checkDrawn(page, name, workload);
  await page.close();
  return { cpu };
}

export default async function run() {
  await buildPeers();
  const stage = await openStage();
  const results = [];
  const row = table(
    'Streaming in a browser (CPU ms; peers: every frame / throttled)',
    'Work',
    'Panel',
    ...PEERS,
    'Cheapest, every frame',
    'Cheapest, throttled',
  );
  for (const workload of WORKLOADS) {
    const runs = PEERS.flatMap((name) =>
      [0, UPDATE_INTERVAL].map((interval) => [
        `${name} ${interval}`,
        () => peer(stage, name, workload, interval),
      ]),
    );
    const { panel, ...peers } = await medians({
      panel: () => ours(stage, workload),
      ...Object.fromEntries(runs),
    });
    const costs = [0, UPDATE_INTERVAL].map((interval) =>
      PEERS.map((name) => Math.round(peers[`${name} ${interval}`].cpu)),
    );
    row(
      workload.name,
      panel.cpu,
      ...PEERS.map((_, index) => `${costs[0][index]} / ${costs[1][index]}`),
      ...costs.map((each, mode) => atLeast(Math.min(...each) / panel.cpu, workload.targets[mode])),
    );
    results.push([workload.name, panel]);
  }
  const profile = table(
    "The panel's profile in those runs (CPU ms)",
    'Work',
    'Script',
    'Style and layout',
    'Paint and the rest',
    'Per update, first tenth',
    'Last tenth',
    'Last / first',
    'Updates a second',
  );
  for (const [name, { cpu, script, layout, first, last, rate }] of results)
    profile(name, script, layout, cpu - script - layout, first, last, atMost(last / first, 2), rate);
  await stage.close();
}
