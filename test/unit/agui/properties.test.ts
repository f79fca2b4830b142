import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Drawing } from '../../../src/agui/drawing';
import { questionsOf } from '../../../src/agui/interrupts/pause';
import { promptOf } from '../../../src/agui/interrupts/prompt';
import { Run } from '../../../src/agui/run';
import { Shortcut } from '../../../src/agui/shortcut';
import { ThreadStore } from '../../../src/agui/store';
import { newThread, Thread } from '../../../src/agui/thread';
import { Conversation } from '../../../src/conversation/conversation';
import { Viewport } from '../../../src/conversation/viewport';
import { arrivalOrder, ending, notices, spinning, temporaryFolder, transcript } from '../../support/aguiChat';
import { referenceResult } from '../../support/aguiReference';
import { damagedRun, validRun } from '../../support/aguiStreams';
import { rowsOf, sharedVault } from '../../support/chat';

const seeded = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) };

function decoded(events, checkOrder = true) {
  const conversation = new Conversation();
  const thread = new Thread(newThread());
  const run = new Run(conversation, thread, new Drawing(conversation), checkOrder);
  for (const event of events) run.feed(JSON.parse(JSON.stringify(event)));
  run.end();
  return { conversation, thread };
}

function redrawn(data) {
  const conversation = new Conversation();
  new Drawing(conversation).all(JSON.parse(JSON.stringify(data)), () => 'unknown');
  return conversation;
}

/** Activities are never sent, so their place among the others is free. */
const activitiesApart = (messages) =>
  [true, false].map((is) => messages.filter(({ role }) => (role === 'activity') === is));

test('valid runs give the messages and state that @ag-ui/client gives', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const agrees = fc.asyncProperty(validRun, async (events) => {
    const { conversation, thread } = decoded(events);
    const reference = await referenceResult(events);
    expect(activitiesApart(thread.data.messages)).toEqual(activitiesApart(reference.messages));
    expect(thread.data.state).toEqual(reference.state);
    expect(ending(conversation)).toBe('done');
    warn.mockClear();
  });
  await fc.assert(agrees, seeded).finally(() => warn.mockRestore());
});

test('a stored run draws as it did live', () => {
  // An activity is compared as a value, since undoing a patch may reorder its keys.
  const shown = (conversation) => [
    transcript(conversation).map((line) => line.replace(/^(activity \w+).*/, '$1')),
    rowsOf(conversation).map(({ result }) => result),
  ];
  const same = fc.property(validRun, (events) => {
    const { conversation, thread } = decoded(events);
    expect(shown(redrawn(thread.data))).toEqual(shown(conversation));
  });
  fc.assert(same, seeded);
});

test('the shortcut for repeated deltas changes nothing', () => {
  const seen = (events, checkOrder) => {
    const { conversation, thread } = decoded(events, checkOrder);
    const all = [transcript(conversation), arrivalOrder(conversation), thread.data.messages];
    return JSON.stringify(all).replace(/[0-9a-f]{8}-[0-9a-f-]{27}|…[0-9a-f]{10}/g, 'minted id');
  };
  const same = fc.property(damagedRun, fc.boolean(), (events, checkOrder) => {
    const closed = vi.spyOn(Shortcut.prototype, 'take').mockReturnValue(false);
    const without = seen(events, checkOrder);
    closed.mockRestore();
    expect(seen(events, checkOrder)).toBe(without);
  });
  fc.assert(same, seeded);
});

test('a damaged run still ends, draws, and is stored in a file that opens', async () => {
  const store = new ThreadStore(temporaryFolder(), sharedVault);
  let file;
  const survives = fc.asyncProperty(damagedRun, fc.boolean(), async (events, checkOrder) => {
    const { conversation, thread } = decoded(events, checkOrder);
    expect(spinning(conversation)).toEqual([]);
    // The runtime's own words in a warning would mean a crash that the decoder caught.
    expect(notices(conversation, 'warning').join()).not.toMatch(/Cannot |is not (a function|iterable)/);
    expect(new Viewport(conversation.mask).changes(conversation.tree).put).not.toEqual([]);
    for (const question of questionsOf(thread)) expect(promptOf(question).choices.at(-1).declines).toBe(true);
    file = await store.write(thread.data, conversation.mask, file);
    expect(ending(redrawn((await store.read(file)).data))).toBe(ending(conversation));
  });
  await fc.assert(survives, seeded);
});
