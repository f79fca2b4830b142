import fc from 'fast-check';
import { finished, patch, result, snapshot, started, state, subagent, subagentDone } from './aguiEvents';

const deltas = fc.array(fc.string({ unit: 'binary', minLength: 1, maxLength: 4 }), {
  minLength: 1,
  maxLength: 3,
});
const key = fc.constantFrom('a', 'b', 'list');
const value = fc.oneof(
  fc.nat(9),
  fc.constant(null),
  fc.array(fc.nat(9), { maxLength: 2 }),
  fc.record({ a: fc.nat(9) }),
);
const pointer = fc.oneof(
  key.map((name) => `/${name}`),
  fc.constantFrom('/list/0', '/list/1', '/map/a', '/map/x~1y', '/absent/a'),
);
const operation = fc.oneof(
  fc.record({ op: fc.constantFrom('add', 'replace', 'test'), path: pointer, value }),
  fc.record({ op: fc.constant('add'), path: fc.constant('/list/-'), value }),
  fc.record({ op: fc.constant('remove'), path: pointer }),
  fc.record({ op: fc.constantFrom('move', 'copy'), from: pointer, path: fc.constantFrom('/a', '/b') }),
);

/** One item of a run, and the choices that shape its events. */
const item = fc.record({
  kind: fc.constantFrom('text', 'reasoning', 'call', 'call', 'state', 'activity', 'step', 'subagent'),
  deltas,
  chunked: fc.boolean(),
  answered: fc.boolean(),
  parent: fc.constantFrom(undefined, 'p', 'q'),
  metadata: fc.option(fc.dictionary(key, fc.nat(9), { noNullPrototype: true }), { nil: undefined }),
  operations: fc.array(operation, { maxLength: 3 }),
});

/** An item as moves, between which other items may come. Chunks are one move, as anything closes them. */
function movesOf({ kind, deltas, chunked, answered, parent, metadata, operations }, id, owner = {}) {
  const streamed = (prefix, middle, ids, opening) =>
    chunked
      ? [
          deltas.map((delta, at) => ({
            type: `${prefix}_CHUNK`,
            delta,
            ...owner,
            ...(at === 0 && { ...ids, ...opening }),
          })),
        ]
      : [
          { type: `${prefix}_START`, ...ids, ...opening, ...owner, metadata },
          ...deltas.map((delta) => ({ type: `${prefix}_${middle}`, ...ids, delta, ...owner })),
          { type: `${prefix}_END`, ...ids, ...owner, metadata: metadata && { a: 'last' } },
        ];
  const about = { messageId: id, activityType: 'search' };
  switch (kind) {
    case 'text':
      return streamed('TEXT_MESSAGE', 'CONTENT', { messageId: id }, { role: 'assistant' });
    case 'reasoning':
      return streamed('REASONING_MESSAGE', 'CONTENT', { messageId: id }, !chunked && { role: 'reasoning' });
    case 'call':
      return [
        ...streamed('TOOL_CALL', 'ARGS', { toolCallId: id }, { toolCallName: 'ls', parentMessageId: parent }),
        ...(answered ? [result(id, deltas[0], owner)] : []),
      ];
    case 'state':
      return [
        ...(answered ? [state({ a: 1, list: [1], map: {} })] : []),
        ...operations.map((each) => patch(each)),
        patch(...operations),
      ];
    case 'activity':
      return [
        { type: 'ACTIVITY_SNAPSHOT', ...about, content: { a: 1, list: [] } },
        { type: 'ACTIVITY_DELTA', ...about, patch: operations },
      ];
    case 'step':
      return ['STEP_STARTED', 'STEP_FINISHED'].map((type) => ({ type, stepName: id }));
    default: {
      const inner = { kind: answered ? 'call' : 'text', deltas, chunked, answered };
      return [subagent(id, 'scout'), ...movesOf(inner, `${id}-in`, { subagentRunId: id }), subagentDone(id)];
    }
  }
}

/** A valid run of interleaved items. It may end with a snapshot that keeps some ids and adds one. */
export const validRun = fc
  .tuple(
    fc.array(item, { maxLength: 8 }),
    fc.array(fc.nat(7), { size: 'medium' }),
    fc.option(fc.subarray(['i0', 'i1', 'p', 'new']), { freq: 2 }),
  )
  .map(([items, picks, kept]) => {
    let lanes = items.map((each, at) => movesOf(each, `i${at}`));
    const events = [];
    for (let turn = 0; lanes.length > 0; turn++) {
      events.push(...[lanes[(picks[turn] ?? 0) % lanes.length].shift()].flat());
      lanes = lanes.filter((lane) => lane.length > 0);
    }
    if (kept) events.push(snapshot(...kept.map((id) => ({ id, role: 'assistant', content: id }))));
    return JSON.parse(JSON.stringify([started, ...events, finished()]));
  });

const FIELDS =
  'type messageId toolCallId subagentRunId parentMessageId delta content messages outcome usage role';
const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom('i0', 'i1', 'p', '__proto__', 'RUN_ERROR', 'TEXT_MESSAGE_START', 'THINKING_END', {
    toString: 1,
  }),
  fc
    .jsonValue({ maxDepth: 2 })
    .map((any) => [{ type: 'binary', id: 'i0', role: 'tool', mimeType: { toString: any }, content: any }]),
  fc.jsonValue({ maxDepth: 2 }).map((any) => ({
    type: 'interrupt',
    interrupts: [
      {
        id: 'i',
        reason: '',
        toolCallId: 'i0',
        responseSchema: { properties: { a: any }, enum: any, anyOf: any },
      },
    ],
  })),
);
const damage = fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('drop', 'repeat', ...FIELDS.split(' ')), junk);

/** A valid run with events dropped, repeated elsewhere, or given wrong fields. */
export const damagedRun = fc.tuple(validRun, fc.array(damage, { minLength: 1 })).map(([valid, damages]) => {
  const events = [...valid];
  for (const [from, to, what, wrong] of damages) {
    const at = from % events.length;
    if (what === 'repeat') events.splice(to % events.length, 0, events[at]);
    else if (what !== 'drop') events[at] = { ...events[at], [what]: wrong };
    else if (events.length > 1) events.splice(at, 1);
  }
  return events;
});
