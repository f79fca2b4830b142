import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Conversation } from '../../src/conversation/conversation';
import { ReynDecoder } from '../../src/reyn/decoder';
import { rowsOf } from '../support/chat';
import { accountOf } from './reynAccount';

if (!process.env.REYN_RECORDINGS) throw new Error('Set REYN_RECORDINGS to the folder of recordings.');
const folder = join(process.env.REYN_RECORDINGS, 'reyn');
const files = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));

/** A recording's event streams, in the order they were opened. */
function streamsOf(file) {
  const streams = [];
  for (const line of readFileSync(join(folder, file), 'utf8').split('\n').filter(Boolean)) {
    const { conn, open, data } = JSON.parse(line);
    const agent = /^\/agui\/chat\/([^/]+)\/events/.exec(open?.path ?? '')?.[1];
    if (agent && open.status === 200) streams.push({ conn, agent, events: [] });
    if (data?._reyn) streams.findLast((stream) => stream.conn === conn).events.push(data);
  }
  return streams.filter(({ events }) => events.length > 0);
}

function replay(streams) {
  const conversation = new Conversation();
  const log = { info() {}, trace() {} };
  const decoder = new ReynDecoder({ conversation, log, memory: { secretPrompts: [], plainPrompts: [] } });
  for (const { events } of structuredClone(streams)) {
    decoder.streamOpened();
    for (const event of events) decoder.decode(event._reyn, event);
  }
  return conversation;
}

const clientOf = ({ conn, agent }) => `${conn} of ${agent}`;

const account = ({ events }) => accountOf(events.map(({ _reyn }) => _reyn));

/** Inputs, finished replies and calls, written as the account writes them. */
const linesOf = (conversation) =>
  rowsOf(conversation).flatMap(({ kind, text, state, restored }) => {
    if (kind === 'tool') return `tool ${text} ${state}`;
    const counts = kind === 'reply' ? restored || state === 'done' : kind === 'turn' || kind === 'message';
    return counts ? `${kind} ${text}` : [];
  });

const textsOf = (conversation, fits) =>
  rowsOf(conversation)
    .filter((row) => !row.restored && fits(row))
    .map(({ text }) => text);

function expectPanel(conversation, { state, answered, raised }) {
  const head = state.pending_intervention_head?.id;
  expect([...conversation.prompts.keys()]).toEqual(head ? [head] : []);
  for (const id of raised.filter((each) => each !== head))
    expect(conversation.tree.get(`answer:${id}`).row.state).toBe(
      answered.includes(id) ? 'done' : 'cancelled',
    );
  expect([...conversation.queue.values()].map(({ text }) => text)).toEqual(
    state.queue.map(({ text }) => text),
  );
  expect(conversation.status).toMatchObject({
    busy: state.turn_active,
    model: state.model,
    cost: state.cost_agent,
    tokens: state.agent_tokens,
    contextUsed: state.ctx_used,
  });
  if (!state.turn_active) expect(rowsOf(conversation).filter((row) => row.state === 'running')).toEqual([]);
}

it('finds recordings', () => expect(files).not.toEqual([]));

describe.each(files)('%s', (file) => {
  const streams = streamsOf(file);

  it.each(streams.map((stream, index) => [index + 1, stream]))('stream %i, on its own', (_, stream) => {
    const told = account(stream);
    const conversation = replay([stream]);
    const liveTurns = rowsOf(conversation).filter((row) => row.kind === 'turn' && !row.restored);

    expect(linesOf(conversation)).toEqual(told.lines);
    expect(liveTurns.map(({ state }) => state)).toEqual(told.turnStates);
    expect(textsOf(conversation, (row) => row.kind === 'reasoning')).toEqual(told.reasoning);
    expect(textsOf(conversation, (row) => row.level === 'error').sort()).toEqual(told.errors.sort());
    expect(textsOf(conversation, (row) => row.level === 'info')).toEqual(told.notices);
    expect(rowsOf(conversation).filter((row) => row.nodes)).toHaveLength(told.presentations);
    expectPanel(conversation, told);
  });

  const reconnects = [...new Set(streams.map(clientOf))]
    .map((client) => [client, streams.filter((stream) => clientOf(stream) === client)])
    .filter(([, ofClient]) => ofClient.length > 1);

  it.each(reconnects)('client %s, across its reconnects', (_, ofClient) => {
    const accounts = ofClient.map(account);
    const last = accounts.at(-1);
    const conversation = replay(ofClient);

    // History does not say which input was folded into a turn, and holds a skill's text for its line.
    const loose = (line) => line.replace(/^message /, 'turn ').replace(/^turn \[?(:\w+)[^]*/, 'turn $1');
    const missing = last.lines.map(loose);
    const kept = linesOf(conversation)
      .map(loose)
      .filter((line) => line !== missing[0] || !missing.shift());
    expect(missing).toEqual([]);

    // Whatever else shows was seen live and is absent from the last history, so nothing is there twice.
    const name = (line) => loose(line).replace(/^(tool \S+) .*/, '$1');
    const count = (lines, line) => lines.filter((each) => name(each) === name(line)).length;
    const seenLive = accounts.flatMap(({ live }) => live);
    for (const line of kept) {
      expect(count(linesOf(conversation), line), line).toBeLessThanOrEqual(count(seenLive, line));
    }
    if (last.lines.length > 0) {
      expect(textsOf(conversation, (row) => row.kind === 'reasoning')).toEqual(
        accounts.flatMap(({ reasoning }) => reasoning),
      );
    }
    expectPanel(conversation, last);
  });
});
