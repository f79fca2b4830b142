import { expect, it } from 'vitest';
import { simulate } from '../../support/simulation/simulate';

const count = Number(process.env.REYN_SIM_SEEDS ?? 500);
const first = Number(process.env.REYN_SIM_FIRST ?? 1);

it(`keeps its promises under faults, for ${count} seeds from ${first}`, { timeout: 0 }, async () => {
  const failed = [];
  for (let seed = first; seed < first + count; seed++) await simulate(seed).catch(() => failed.push(seed));
  // A second run of the first failure tells its whole story.
  const story = failed.length > 0 ? await simulate(failed[0], true).catch(({ message }) => message) : '';
  expect(failed, story).toEqual([]);
});

it.each([
  [154_316, 'a late frame reopened an answered prompt'],
  [219_462, 'a reply stayed in the turn before its own'],
  [223_623, "a hook's broken-off turn took a later message for its input"],
])('passes seed %i, in which %s', async (seed) => {
  await expect(simulate(seed, true)).resolves.toBeUndefined();
});
