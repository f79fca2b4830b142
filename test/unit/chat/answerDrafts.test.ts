import { expect, test } from 'vitest';
import { HIDDEN } from '../../../src/conversation/mask';
import { exits, posted } from '../../support/chat';
import { asked, form } from '../../support/interrupts';
import { connected, pass, restored, YES_NO } from '../../support/reyn';

const head = { id: 'p', prompt: 'Which module?', choices: [] };

function waiting(question = head.prompt, choices = [], kind = undefined) {
  const made = connected();
  made.wire.start('go');
  made.wire.ask('p', question, choices, kind);
  return made;
}
const draftOn = (chat) => posted(chat)[1].panel.answerDrafts[0]?.draft;

test.each([
  ['Stop', ({ wire }) => wire.state({ pending_intervention_head: null })],
  [
    'another client',
    ({ wire }) => wire.event('user_answered_intervention', { intervention_id: 'p', answer_text: 'x' }),
  ],
  ['a restart', ({ wire }) => wire.reconnect()],
])('a half-typed answer returns to the composer when %s ends its prompt', async (_, end) => {
  const made = waiting();
  made.chat.setDraft('and then');
  made.chat.setAnswerDraft('p', { text: 'bill' });
  await end(made);
  expect(made.chat.draft).toBe('bill\nand then');
});

test.each([
  ['stays on its card', { pending_intervention_head: head }, 'bill', ''],
  ['returns, if its prompt has gone', {}, undefined, 'bill'],
])('after a reload it %s', async (_, state, onCard, inComposer) => {
  const { chat, stored } = waiting();
  chat.setAnswerDraft('p', { text: 'bill' });
  await chat.dispose();
  const next = connected({ stored, state });
  expect([draftOn(next.chat)?.text, next.chat.draft]).toEqual([onCard, inComposer]);
});

test('an answer that was taken does not return, though its prompt goes before the reply comes', async () => {
  const { chat, wire } = waiting();
  wire.respond = () => (wire.state({ pending_intervention_head: null }), [200, { answered: true }]);
  chat.setAnswerDraft('p', { text: 'billing' });
  await chat.answer('p', { text: 'billing' });
  expect(chat.draft).toBe('');
});

test.each([
  ['asks for one', 'Your API key?', {}, undefined],
  ['was switched', 'Which module?', { secret: true }, undefined],
  ['turns out to be one', 'Value?', {}, 'mcp_install.secret'],
])('a secret is neither kept nor returned when its box %s', async (_, question, switched, laterKind) => {
  const made = waiting(question);
  made.chat.setAnswerDraft('p', { text: 'zq-half', ...switched });
  made.wire.ask('p', question, [], laterKind);
  await pass(1_000);
  expect(exits(made)).not.toContain('zq');
  made.wire.state({ pending_intervention_head: null });
  expect(made.chat.draft).toBe('');
});

test.each([
  ['Your API key?', false, 'cart'],
  ['Which module?', true, HIDDEN],
])(
  'the switch overrules the wording of %j, also in history after a reload',
  async (prompt, secret, shown) => {
    const { chat, stored } = waiting(prompt);
    await chat.answer('p', { text: 'cart', secret });
    await chat.dispose();
    const record = restored('intervention_resolved', prompt, {
      intervention_id: 'p',
      prompt,
      _answer_label: 'cart',
    });
    const next = connected({
      stored,
      history: [restored('user', 'go'), record, restored('agent', 'See cart.')],
    });
    expect(posted(next.chat)[1].rows.put).toMatchObject([{}, { subject: shown }, { text: `See ${shown}.` }]);
  },
);

test.each([
  [[], { text: 'billing' }],
  [YES_NO, { choice: 'no' }],
])(
  'an answer that was refused for want of control is on the card of any new page',
  async (choices, answer) => {
    const { chat, wire } = waiting('Well?', choices);
    wire.respond = () => [409, { answered: false, error: 'not the active driver' }];
    expect(await chat.answer('p', answer)).toMatchObject({ type: 'needsControl' });
    expect(posted(chat)[1].panel).toMatchObject({
      prompts: [{ needsControl: true }],
      answerDrafts: [{ draft: answer }],
    });
  },
);

test('a form outlives a reload and then returns as text, without its secret', async () => {
  const first = await asked(form({ city: { type: 'string', title: 'City' }, password: { type: 'string' } }));
  first.chat.setAnswerDraft('i', { values: { city: 'Lima', password: 'zq-half' } });
  const { chat, stored } = await first.reopen();
  expect(draftOn(chat).values).toEqual({ city: 'Lima' });
  expect(JSON.stringify(stored)).not.toContain('zq');
  await chat.run('/new');
  expect(chat.draft).toBe('City: Lima');
});
