/** The page with a long history, and with nothing to do. */
import { beginTurn } from './chat';
import { atMost, median, medians, pause, stream, table } from './report';
import { openStage } from './stage';
import { streamInto } from './streaming';
import { history, WORKLOADS } from './workloads';

const [SHORT, LONG] = WORKLOADS;

async function withPanel(stage, entries, measure) {
  const panel = await stage.panel(entries);
  const before = await panel.read();
  panel.presenter.start();
  await pause(600);
  return measure(panel, (await panel.read()).cpu - before.cpu).finally(panel.close);
}

async function opened(panel, paint) {
  const elements = await panel.page.evaluate(() => document.querySelectorAll('*').length);
  const { heap } = await panel.read({ collect: true });
  const { cpu } = await streamInto(panel, SHORT);
  const before = await panel.read();
  await panel.page.mouse.move(200, 300);
  for (let turn = 0; turn < 30; turn++) {
    await panel.page.mouse.wheel(0, -300);
    await pause(30);
  }
  return { paint, elements, heap, cpu, scroll: ((await panel.read()).cpu - before.cpu) / 30 };
}

async function bigResult(panel, megabytes) {
  const ids = { chain_id: 'turn', tool: 'exec', call_id: 'c', args_hash: 'h' };
  beginTurn(panel.session, 'turn');
  panel.session.lanes.event('tool_called', { ...ids, args: { argv: ['dump'] } });
  panel.session.lanes.event('tool_returned', {
    ...ids,
    result: { stdout: 'sixteen letters\n'.repeat(megabytes * 65_536) },
  });
  await pause(1_500);
  await panel.page.getByRole('button', { name: /exec/ }).click();
  await panel.page.getByText('Open it whole').waitFor();
  return panel.read({ collect: true });
}

async function during(panel, work) {
  const [before, posted] = [await panel.read(), panel.posts.length];
  await work();
  const after = await panel.read();
  return {
    cpu: after.cpu - before.cpu,
    layouts: after.layouts - before.layouts,
    posts: panel.posts.length - posted,
  };
}

async function unseen(panel, hide) {
  const turn = beginTurn(panel.session, 'turn');
  turn.delta('Begun. ');
  await pause(300);
  await hide();
  await pause(500);
  return during(panel, () => stream(SHORT, turn.delta));
}

/** From each key press to the frame after it. */
async function typing({ page, session }) {
  await page.evaluate(() => {
    window.lags = [];
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.lags.push(performance.now() - timeStamp))),
    );
  });
  await Promise.all([
    stream(LONG, beginTurn(session, 'turn').delta),
    page.getByLabel('Message').pressSequentially('x'.repeat(80), { delay: 70 }),
  ]);
  const lags = await page.evaluate(() => window.lags);
  return { usual: median(lags), worst: Math.max(...lags) };
}

export default async function run() {
  const stage = await openStage();
  const on = (entries, measure) => () => withPanel(stage, entries, measure);
  const few = history(200);
  const { small, large, huge } = await medians({
    small: on(few, opened),
    large: on(history(40_000), opened),
    huge: on(history(400_000), opened),
  });
  const row = table('The page with a history', 'Measure', '200 frames', '40,000', '400,000', '40,000 / 200');
  const compare = (label, field, target) =>
    row(
      label,
      small[field],
      large[field],
      huge[field],
      target ? atMost(large[field] / small[field], target) : '',
    );
  compare('First paint (CPU ms)', 'paint', 1.3);
  compare('Then an 8 KB reply (CPU ms)', 'cpu', 1.3);
  compare('Fast scrolling (CPU ms a wheel step)', 'scroll');
  compare('DOM elements', 'elements');
  compare('Heap (MB)', 'heap');

  const results = await medians({
    'Idle for 5 s': on(few, (panel) => during(panel, () => pause(5_000))),
    'An 8 KB reply into a hidden view': on(few, (panel) => unseen(panel, () => panel.presenter.pause())),
    'An 8 KB reply into a row out of sight': on(few, (panel) =>
      unseen(panel, () => panel.page.getByRole('log').evaluate((log) => log.scrollBy(0, -500))),
    ),
  });
  const quiet = table('The page with nothing to show', 'Work', 'CPU ms', 'Layouts', 'Messages from the host');
  for (const [name, { cpu, layouts, posts }] of Object.entries(results)) quiet(name, cpu, layouts, posts);

  const { one, ten, keys } = await medians({
    one: on([], (panel) => bigResult(panel, 1)),
    ten: on([], (panel) => bigResult(panel, 10)),
    keys: on(few, typing),
  });
  const other = table('The page under load', 'Measure', 'Result');
  other(
    'Heap with a 1 MB / 10 MB tool result unfolded (MB)',
    `${one.heap.toFixed(1)} / ${ten.heap.toFixed(1)}`,
  );
  other(
    'Key press to frame while an 80 KB reply streams (ms, median / worst)',
    `${Math.round(keys.usual)} / ${Math.round(keys.worst)}`,
  );
  await stage.close();
}
