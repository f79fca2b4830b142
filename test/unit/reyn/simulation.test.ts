import { describe, expect, it } from 'vitest';
import { simulate, WEATHER } from '../../support/simulation/simulate';

const count = Number(process.env.REYN_SIM_SEEDS ?? 200);
const first = Number(process.env.REYN_SIM_FIRST ?? 1);

/** Seeds that reach races which a few hundred others do not. */
const RARE = {
  usual: [
    [666, 'a stop during a prompt after the answer is not a stopped turn'],
    [1_203, 'a turn whose error was lost is not a stopped turn'],
    [2_078, "an earlier turn's error stays out of the running one"],
    [154_316, 'a late frame does not reopen an answered prompt'],
    [219_462, 'a reply leaves the turn before its own'],
    [223_623, "a hook's broken-off turn takes no later message for its input"],
    [258_769, "a hook's stopped call stays out of the next turn"],
    [288_165, 'a call shows once when two inputs were missed'],
    [294_287, "a hook's broken-off call stays out of the next turn"],
    [334_208, "an earlier turn's reasoning stays out of the running one"],
    [420_262, "the start of a reply does not take a later reply's text"],
    [474_024, "a call that a restart broke off does not take a hook's result"],
    [483_979, 'one echo does not settle two equal messages'],
    [690_978, 'half of a round does not pass for a recorded call'],
  ],
  rough: [
    [1_054, 'an answered turn does not fail with a later one'],
    [2_133, 'a cron turn does not take the text of a missed input'],
    [2_904, 'a call shows once when the turn before it was missed'],
    [7_857, "a hook's turn does not keep the work of the next"],
    [12_620, 'a stopped turn does not go on'],
    [26_695, 'a stop stays with the turn that it ended'],
    [28_600, "a broken-off call does not take an equal call's result"],
    [33_189, 'a turn goes on after a snapshot that was read after its end'],
    [35_373, 'a message that is cancelled elsewhere before its reply keeps its text'],
    [53_472, "work after a stop is not the stopped turn's"],
    [65_538, "one turn's success is not another's"],
    [92_275, 'equal inputs each keep their own turn'],
    [126_222, 'a turn goes on after the input that was folded into it'],
    [133_077, "scraps of a reply do not take a later reply's text"],
    [178_197, 'a repeated message is not taken for the one before it'],
    [262_547, "a stopped call does not take the next turn's result"],
    [342_696, 'an end that finds its turn answered shows a missed turn'],
    [455_316, 'a missed input is not taken for the equal one after it'],
    [480_640, "a hook's end is not taken for an earlier hook's"],
    [743_029, 'a stopped turn does not take the input after its stop'],
    [754_275, "a hook's turn does not stay ahead of an input that was missed"],
    [1_034_147, 'a turn that a snapshot took for ended goes on in the last turn'],
    [1_067_698, "an unfinished call does not name its turn after another's input"],
  ],
  crowded: [
    [7_601, 'an equal input does not show where a page begins'],
    [17_315, 'nor does an input with no text'],
    [118_557, "an answer's record moves to its turn in an older page"],
    [126_560, 'a head that we have answered does not retire the prompt behind it'],
    [227_202, 'an answer that was lost just before the page comes back'],
    [1_060_245, 'the start of a reply does not show where a page begins'],
  ],
};

describe.each(Object.entries(WEATHER))('in %s weather', (name, weather) => {
  it(`the promises hold, for ${count} seeds from ${first}`, { timeout: 0 }, async () => {
    const failed = [];
    for (let seed = first; seed < first + count; seed++)
      await simulate(seed, weather).catch(() => failed.push(seed));
    // A second run of the first failure tells its whole story.
    const story =
      failed.length > 0 ? await simulate(failed[0], weather, true).catch(({ message }) => message) : '';
    expect(failed, story).toEqual([]);
  });

  it.each(RARE[name])('seed %i: %s', async (seed) => {
    await expect(simulate(seed, weather, true)).resolves.toBeUndefined();
  });
});
