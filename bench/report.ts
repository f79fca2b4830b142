export const REPEATS = Number(process.env.REPEATS ?? 3);

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Runs the named measurements in turn, `REPEATS` times over, and returns the median of each field of each. */
export async function medians(measurements) {
  const runs = Object.fromEntries(Object.keys(measurements).map((name) => [name, []]));
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const [name, measure] of Object.entries(measurements)) runs[name].push(await measure());
  }
  const middle = (results) =>
    Object.fromEntries(
      Object.keys(results[0]).map((field) => [field, median(results.map((result) => result[field]))]),
    );
  return Object.fromEntries(Object.entries(runs).map(([name, results]) => [name, middle(results)]));
}

export const figure = (value) =>
  value >= 100 ? Math.round(value).toLocaleString('en-US') : String(Number(value.toPrecision(2)));

const verdict = (ratio, sign, target, met) =>
  `${ratio >= 10 ? Math.round(ratio) : ratio.toFixed(2)}x (${sign} ${target}${met ? '' : ', **missed**'})`;
export const atLeast = (ratio, target) => verdict(ratio, '≥', target, ratio >= target);
export const atMost = (ratio, target) => verdict(ratio, '≤', target, ratio <= target);

/** Starts a Markdown table, and returns the function that prints a row of it. */
export function table(title, ...columns) {
  const row = (...cells) =>
    console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  console.log(`|${'---|'.repeat(columns.length)}`);
  return row;
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Returns a function that reads a page's counters; `cpu` is its main thread's CPU time in milliseconds. */
export async function meter(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async ({ collect = false } = {}) => {
    if (collect) await session.send('HeapProfiler.collectGarbage');
    const metrics = Object.fromEntries(
      (await session.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value]),
    );
    return {
      cpu: metrics.TaskDuration * 1000,
      script: metrics.ScriptDuration * 1000,
      layout: (metrics.LayoutDuration + metrics.RecalcStyleDuration) * 1000,
      layouts: metrics.LayoutCount,
      heap: metrics.JSHeapUsedSize / 2 ** 20,
    };
  };
}

/** Calls `send` with each piece of the text, sixty times a second. */
export async function stream({ text, chunk }, send) {
  const start = performance.now();
  for (let frame = 0; frame * chunk < text.length; frame++) {
    await pause(start + (frame * 1000) / 60 - performance.now());
    send(text.slice(frame * chunk, (frame + 1) * chunk), (frame * chunk) / text.length);
  }
}
