import { deepEqual, equal, ok } from 'node:assert/strict';
import { isStuck } from '../../../src/conversation/queue';
import { rowsOf } from '../chat';
import { Page } from './client';

const isInput = ({ kind }) => kind === 'turn' || kind === 'message';
const isWhole = (row) => row.kind === 'reply' && (row.restored || row.state === 'done');

/** Holds at every instant. Only texts with a serial number are known to be unique. */
export function checkNothingTwice({ conversation }) {
  const seen = new Set();
  for (const row of rowsOf(conversation)) {
    if (!/n\d+x/.test(row.text) || (row.kind === 'reply' && !isWhole(row))) continue;
    ok(!seen.has(row.text), `shown twice: ${row.text}`);
    seen.add(row.text);
  }
}

/** Holds once the faults have stopped and all is quiet. */
export function checkSettled({ client, server, network, typed, answers }) {
  const { chat, page } = client;
  const { conversation } = chat;
  const rows = rowsOf(conversation);

  equal(conversation.status.link, 'connected');
  equal(network.sockets.size, 1, 'one stream is open');
  ok(!conversation.status.busy && !conversation.status.stopping, 'still busy');
  ok(!rows.some(({ state }) => state === 'running' || state === 'waiting'), 'a row spins');
  ok(!rows.some(({ level }) => level === 'warning'), 'an event was skipped');
  equal(conversation.prompts.size, 0, 'a settled prompt is answerable');
  ok(
    [...conversation.queue.values()].every((item) => item.own && isStuck(item)),
    'the queue is not at rest',
  );
  checkTranscript(rows, server.truth);
  checkAsides(conversation, server);
  checkMessages({ chat, rows, server, network, typed });
  checkAnswers({ rows, server, network, answers });

  const fresh = new Page(chat);
  deepEqual(page.lines, fresh.lines, 'the page differs from a new one');
  const asPosted = ({ panel }) => JSON.parse(JSON.stringify(panel));
  deepEqual(asPosted(page), asPosted(fresh), 'the panel differs from a new one');
}

/** The rows are the truth in its order, less any entries that history never held. */
function checkTranscript(rows, truth) {
  const shown = rows.filter((row) => (isInput(row) && row.text) || row.kind === 'tool' || isWhole(row));
  // Entry n can be where the truth stands after the rows so far.
  let places = new Set([0]);
  const skipOptional = () => {
    for (const at of places) if (truth[at]?.optional) places.add(at + 1);
  };
  for (const row of shown) {
    skipOptional();
    places = new Set([...places].filter((at) => truth[at] && tells(row, truth[at])).map((at) => at + 1));
    ok(places.size > 0, `not the truth: ${row.kind} ${row.text} ${row.subject ?? ''} [${row.state}]`);
  }
  skipOptional();
  ok(places.has(truth.length), 'the end of the transcript is missing');
}

function tells(row, { line, path, outcome, ending, optional }) {
  if (`${isInput(row) ? 'input' : row.kind} ${row.text}` !== line) return false;
  if (row.kind === 'reply') return true;
  if (row.kind === 'tool') {
    const endUnseen = optional && (row.state === 'cancelled' || row.state === 'unknown');
    return (row.subject ?? path) === path && (row.state === outcome || endUnseen);
  }
  // History shows a hook's work as part of the turn before it.
  return [undefined, 'unknown', ending.outcome].includes(row.state) || ending.hookFollows;
}

/** Reasoning and errors inside a turn stand after the inputs of earlier turns, and before those of later ones. */
function checkAsides({ tree }, { truth, asides }) {
  const turnOfInput = ({ text }) =>
    /n\d+x/.test(text) ? truth.find(({ line }) => line === `input ${text}`).ending.turn : undefined;
  let reached = 0;
  for (const { row } of tree.root.descendants().filter((node) => node.turn)) {
    const turn = (isInput(row) ? turnOfInput(row) : asides.get(row.text)) ?? reached;
    ok(turn >= reached, `in the wrong turn: ${row.kind} ${row.text}`);
    reached = turn;
  }
}

function checkMessages({ chat, rows, server, network, typed }) {
  const count = (texts, text) => texts.filter((each) => each === text).length;
  const sent = network.posted.filter(({ type }) => type === 'user_message').map(({ text }) => text);
  const stuck = [...chat.conversation.queue.values()];
  const kept = [...stuck.map(({ text }) => text), ...chat.draft.split('\n')];
  const inputs = rows.filter(isInput).map(({ text }) => text);
  for (const text of new Set(typed)) {
    const times = count(typed, text);
    const started = count(
      server.truth.map(({ line }) => line),
      `input ${text}`,
    );
    ok(count(sent, text) <= times, `sent twice: ${text}`);
    ok(Math.max(started, count(inputs, text)) + count(kept, text) >= times, `lost: ${text}`);
    // A message that ran before the newest page cannot be accounted for.
    const isOutOfSight =
      server.pageSize < Infinity && stuck.some((item) => item.text === text && item.state === 'lost');
    if (times === 1 && !isOutOfSight)
      ok(count(inputs, text) + count(kept, text) <= 1, `both run and kept: ${text}`);
  }
}

function checkAnswers({ rows, server, network, answers }) {
  const sent = network.posted.filter(({ type }) => type === 'TOOL_CALL_RESULT');
  const unsent = [...answers];
  for (const { toolCallId, text } of sent) {
    const { prompt } = server.prompts.get(toolCallId);
    const at = unsent.findIndex((answer) => answer.question === prompt && answer.text === text);
    ok(at >= 0, `an answer went to a prompt that the user did not answer: ${prompt}`);
    unsent.splice(at, 1);
  }
  for (const { prompt, answer } of server.prompts.values()) {
    const record = rows.find(({ kind, text }) => kind === 'answer' && text === prompt);
    equal(record?.state === 'done' ? record.subject : undefined, answer, `the record of ${prompt}`);
  }
}
