import { describe, expect, test } from 'vitest';
import {
  arrivalOrder,
  inspectedState,
  notices,
  openRecording,
  spinning,
  transcript,
} from '../support/aguiChat';
import { sse } from '../support/aguiEvents';
import { exchangesOf, linesOf, recordingsIn } from '../support/aguiRecordings';
import { referenceResult } from '../support/aguiReference';
import { rowsOf } from '../support/chat';

function expectSettled(conversation) {
  expect(spinning(conversation)).toEqual([]);
  expect(conversation.prompts.size).toBe(0);
  expect(conversation.status).toMatchObject({ busy: false, readOnly: { reason: expect.any(String) } });
  expect(arrivalOrder(conversation)).not.toEqual([]);
}

function expectSameInEveryFormat(events) {
  const [first, ...others] = [
    sse(events),
    events.map((event) => JSON.stringify(event)).join('\r\n'),
    JSON.stringify(events, null, 2),
  ].map((saved) => transcript(openRecording(saved).conversation));
  expect(others).toEqual([first, first]);
}

const textsOf = (conversation, kind) =>
  rowsOf(conversation).flatMap((row) => (row.kind === kind ? row.text : []));

describe('AG-UI', () => {
  test.each(recordingsIn('agui', '.jsonl'))('%s', async (_, saved) => {
    const open = openRecording(saved);
    const { conversation } = open;
    const exchanges = exchangesOf(saved);
    const { messages, state } = await referenceResult(exchanges.at(-1).events, exchanges.at(-1).request);
    const contents = (role) => messages.flatMap((each) => (each.role === role && each.content) || []);
    expectSettled(conversation);
    expect([...notices(conversation, 'warning'), ...notices(conversation, 'protocol')]).toEqual([]);
    expect(textsOf(conversation, 'turn')).toEqual(contents('user'));
    expect(textsOf(conversation, 'reply')).toEqual(contents('assistant'));
    const results = rowsOf(conversation).flatMap(({ kind, result }) => (kind === 'tool' && result) || []);
    expect(results.sort()).toEqual(contents('tool').sort());
    expect(rowsOf(conversation).filter((row) => row.state === 'waiting')).toEqual([]);
    expect(await inspectedState(open)).toEqual(state);
    const events = exchanges.flatMap((exchange) => exchange.events);
    expect(arrivalOrder(conversation)).toHaveLength(events.length);
    expectSameInEveryFormat(events);
  });

  test.each(recordingsIn('agui/conformance', '.json'))('%s', (_, saved) => {
    const { conversation } = openRecording(saved);
    expectSettled(conversation);
    const isBroken = JSON.parse(saved).expect?.outcome === 'failed';
    expect(notices(conversation, 'protocol').length > 0).toBe(isBroken);
  });
});

describe('Reyn', () => {
  test.each(recordingsIn('reyn', '.jsonl'))('%s', (_, saved) => {
    const { conversation } = openRecording(saved);
    expectSettled(conversation);
    expect(notices(conversation, 'protocol')).toEqual([]);
    const lines = linesOf(saved).filter(({ data }) => data?._reyn);
    expectSameInEveryFormat(lines.filter(({ conn }) => conn === lines[0].conn).map(({ data }) => data));
  });
});
