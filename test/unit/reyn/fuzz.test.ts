import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseSlash, suggestCommand } from '../../../src/chat/slash';
import { Conversation } from '../../../src/conversation/conversation';
import { exportJson, exportMarkdown } from '../../../src/conversation/export';
import { Viewport } from '../../../src/conversation/viewport';
import { ReynDecoder } from '../../../src/reyn/decoder';
import { IDLE } from '../../support/reyn';

const RUNS = {
  seed: Number(process.env.REYN_FUZZ_SEED ?? 1),
  numRuns: Number(process.env.REYN_FUZZ_RUNS ?? 1_000),
};

const id = fc.constantFrom('a', 'b', '', '__proto__', 'constructor', 'toString', 'r0');
const anything = fc.jsonValue({ maxDepth: 2 });
const mostly = (usual) => fc.oneof({ weight: 8, arbitrary: usual }, anything);
const some = (shape) =>
  mostly(
    fc.record(Object.fromEntries(Object.entries(shape).map(([key, value]) => [key, mostly(value)])), {
      requiredKeys: [],
    }),
  );
const named = (names) => Object.fromEntries(names.split(' ').map((name) => [name, id]));
const oneOf = (names) => fc.constantFrom(...names.split(' '));

const fields = some({
  ...named(
    'chain_id call_id op_id dispatch_id msg_id intervention_id session_id text tool prompt answer_text _answer_label',
  ),
  kind: oneOf('user hook'),
  round_index: fc.nat(2),
  seq: fc.nat(3),
  dispatched_tool_calls: fc.boolean(),
  args: some(named('path argv __proto__')),
  result: anything,
  choices: fc.array(some(named('id label hotkey')), { maxLength: 2 }),
  nodes: fc.array(
    some({ component: oneOf('table keyvalue list artifact'), columns: anything, body: anything }),
    { maxLength: 2 },
  ),
});
const display = fc.record({
  frame: fc.constant('display'),
  kind: oneOf(
    'user agent reasoning status error system intervention intervention_resolved presentation tool_call_started tool_call_completed tool_call_failed',
  ),
  text: mostly(id),
  meta: fields,
});
const state = some({
  turn_active: fc.boolean(),
  queue_seq: fc.nat(3),
  queue: fc.array(fields, { maxLength: 2 }),
  pending_intervention_head: fc.option(some(named('id prompt'))),
});
const event = fc.record({
  frame: fc.constant('event'),
  type: oneOf(
    'user_submitted turn_started agent_delta tool_called tool_returned tool_failed turn_completed turn_settled turn_cancelled inbox_cancel user_answered_intervention session_attached',
  ),
  data: fields,
});
const block = fc.oneof(
  { weight: 5, arbitrary: event },
  { weight: 3, arbitrary: display },
  fc.record({
    frame: fc.constant('messages'),
    messages: mostly(fc.array(display, { maxLength: 5 })),
    has_more: fc.boolean(),
  }),
  fc.record({ frame: oneOf('state state_delta'), snapshot: state, delta: state }),
);

it('decodes any blocks without throwing, and an idle snapshot then leaves nothing open', () => {
  const property = fc.property(fc.array(block, { maxLength: 40, size: 'max' }), (blocks) => {
    const conversation = new Conversation();
    const log = { trace: (text) => text() };
    const decoder = new ReynDecoder({ conversation, log, memory: { secretPrompts: [], plainPrompts: [] } });
    for (const each of JSON.parse(JSON.stringify(blocks))) decoder.decode(each, {});
    const { tree } = conversation;
    new Viewport(conversation.mask).changes(tree);
    exportJson(conversation);
    exportMarkdown(conversation);
    decoder.streamOpened();
    decoder.decode({ frame: 'state', snapshot: IDLE }, {});

    const rows = tree.root.descendants().map(({ row }) => row);
    expect(rows).toHaveLength(tree.size);
    expect(rows.filter((row) => row.state === 'running')).toEqual([]);
    expect([conversation.prompts.size, conversation.queue.size]).toEqual([0, 0]);
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  fc.assert(property, RUNS);
});

it('reads any line as a message or as a command with a one-word name', () => {
  const commands = [{ name: 'model' }, { name: 'cost' }];
  const line = fc.tuple(
    fc.constantFrom('', '/', ' ／', '\u200b/'),
    fc.oneof(id, fc.string(), fc.string({ unit: 'binary' })),
  );
  const property = fc.property(line, ([start, rest]) => {
    const parsed = parseSlash(start + rest);
    if (!parsed) return !start || /[/.*]/.test(rest.normalize('NFKC'));
    expect([undefined, 'model', 'cost']).toContain(suggestCommand(commands, parsed.name));
    return rest.includes(parsed.args) && !/[\n\t]/.test(parsed.name);
  });
  fc.assert(property, RUNS);
});
