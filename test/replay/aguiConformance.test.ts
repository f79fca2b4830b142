import { expect, test } from 'vitest';
import { Chunks } from '../../src/agui/chunks';
import { readEvent } from '../../src/agui/events';
import { LegacyShapes } from '../../src/agui/legacy';
import { ending, notices, openAgui, played, spinning } from '../support/aguiChat';
import { recordingsIn } from '../support/aguiRecordings';
import { referenceResult } from '../support/aguiReference';
import { rowsOf } from '../support/chat';

const files = recordingsIn('agui/conformance', '.json').map(([name, saved]) => [name, JSON.parse(saved)]);
const ENDINGS = { success: 'done', interrupt: 'waiting', cancelled: 'cancelled' };

function expanded(stream) {
  const [legacy, chunks] = [new LegacyShapes(), new Chunks()];
  return structuredClone(stream)
    .flatMap((event) => readEvent(legacy.translate(event)) ?? [])
    .flatMap((event) => chunks.expand(event));
}

/** One check for each key of a fixture's `expect`, so that a new key fails. */
const CHECKS = {
  outcome(outcome, { conversation, stream }) {
    const accepted = ENDINGS[stream.at(-1).outcome?.type ?? 'success'];
    expect(ending(conversation)).toBe(outcome === 'failed' ? 'broken' : accepted);
    expect(notices(conversation, 'protocol').length > 0).toBe(outcome === 'failed');
  },
  errorContains: (_, { conversation }) => expect(notices(conversation, 'protocol')[0]).toContain('protocol'),
  noWarnings: (_, { conversation }) => expect(notices(conversation, 'warning')).toEqual([]),
  // An older shape is understood, so the user is told nothing about it.
  warnings: (warnings, { conversation, client }) =>
    expect(notices(conversation, 'warning')).toHaveLength(client?.maxProtocolVersion ? 0 : warnings.length),
  messageCount: (count, { messages }) => expect(messages).toHaveLength(count),
  messages: (expected, { messages }) => expect(messages).toMatchObject(expected),
  state: (expected, { state }) => expect(state).toEqual(expected),
  eventTypes: (types, { stream }) => expect(expanded(stream).map(({ type }) => type)).toEqual(types),
  eventTypesAbsent: (types, { stream }) =>
    expect(expanded(stream).filter(({ type }) => types.includes(type))).toEqual([]),
  eventPaths(paths, { stream }) {
    for (const [path, value] of Object.entries(paths)) expect(expanded(stream)).toHaveProperty(path, value);
  },
};

test.each(files.filter(([, fixture]) => fixture.expect))('%s', async (_, fixture) => {
  const { conversation, thread, agent } = await played(fixture.stream);
  expect(conversation.status.busy).toBe(false);
  expect(spinning(conversation)).toEqual([]);
  const { messages, state } = await thread();
  const [ours] = agent.requests[0].messages;
  const seen = { ...fixture, conversation, state, messages: messages.filter(({ id }) => id !== ours.id) };
  for (const [key, value] of Object.entries({ ...fixture.expect, ...fixture.expectOverrides?.typescript }))
    CHECKS[key](value, seen);
});

test.each(files.filter(([, fixture]) => !fixture.expect))('%s agrees with the reference', async (_, runs) => {
  const { conversation, agent, say, thread } = await openAgui();
  for (const events of runs) await say('go', events);
  const first = await referenceResult(runs[0], agent.requests[0]);
  const last = await referenceResult(runs.at(-1), agent.requests.at(-1));
  expect(agent.requests[1].messages.slice(0, -1)).toEqual(first.messages);
  expect((await thread()).messages).toEqual(last.messages);
  expect(rowsOf(conversation).filter(({ state }) => state !== 'done')).toEqual([]);
});
