import { describe, expect, it } from 'vitest';
import { connected, never, pass, restored, YES_NO } from '../../support/reyn';

const NOT_DRIVER = [409, { answered: false, error: 'not the active driver' }];
const NO_MATCH = [409, { answered: false, reason: 'no matching pending intervention for id' }];
const HEAD = { id: 'p', prompt: 'Run?', choices: YES_NO };
const WAITING = [[restored('user', 'go')], { turn_active: true, pending_intervention_head: HEAD }];

function asked() {
  const made = connected();
  made.wire.start('go');
  made.wire.ask('p', 'Run?', YES_NO);
  return made;
}

describe('control', () => {
  it('is offered, never taken, when another client drives', async () => {
    const { chat, conversation, wire } = asked();
    wire.respond = () => NOT_DRIVER;
    await chat.answer('p', { choice: 'yes' });
    await pass(5_000);
    expect(conversation.prompts.get('p')).toMatchObject({ needsControl: true, sending: false });
    expect(wire.posts).toHaveLength(1);
  });

  it('is taken on a new stream when the seize is refused, and the same id is answered', async () => {
    const { chat, conversation, wire } = asked();
    const old = wire.last.id;
    wire.respond = ({ id }) => (id === old ? [409, { seized: false }] : [200, {}]);
    const answering = chat.answer('p', { choice: 'no' }, true);
    await pass();
    wire.snapshot(...WAITING);
    await answering;
    expect(wire.posts.map(({ id, body }) => [id, body.toolCallId ?? 'seize'])).toEqual([
      [old, 'seize'],
      [wire.last.id, 'seize'],
      [wire.last.id, 'p'],
    ]);
    expect(conversation.prompts.size).toBe(0);
  });
});

it('sends one answer for a double click, and none that the prompt does not offer', async () => {
  const { chat, wire } = asked();
  wire.respond = never;
  await expect(chat.answer('p', { text: 'y' })).rejects.toThrow('does not offer');
  await expect(chat.answer('p', { choice: 'always' })).rejects.toThrow('does not offer');
  void chat.answer('p', { choice: 'yes' });
  await chat.answer('p', { choice: 'no' });
  expect(wire.bodies).toMatchObject([{ choiceId: 'yes' }]);
});

it('keeps a prompt whose answer was rejected while the server still names it', async () => {
  const { chat, conversation, wire } = asked();
  wire.respond = () => NO_MATCH;
  await chat.answer('p', { choice: 'yes' });
  expect(conversation.prompts.get('p').problem).toContain('no matching');
});

it('answers a prompt that waits its turn, out of order', async () => {
  const { chat, conversation, wire } = asked();
  wire.display('status', 'queued', { intervention_id: 'q', prompt: 'Region?' });
  expect(conversation.prompts.get('q').waiting).toBe(true);
  await chat.answer('q', { text: 'north' });
  expect([...conversation.prompts.keys()]).toEqual(['p']);
});

it('keeps a prompt, its suggestions and its running call across a reconnect, and needs no other', async () => {
  const { conversation, wire, lines } = connected();
  const head = { id: 'p', prompt: 'Runner?' };
  wire.start('go');
  wire.event('tool_called', { tool: 'ask' });
  wire.state({ pending_intervention_head: head });
  wire.display('intervention', '', { intervention_id: 'p', prompt: 'Runner?', suggestions: ['pytest'] });
  await wire.reconnect(WAITING[0], { turn_active: true, pending_intervention_head: head });
  expect(conversation.prompts.get('p').suggestions).toEqual(['pytest']);
  expect(lines()).toEqual(['turn go [running]', 'tool ask [running]']);
  wire.state({ pending_intervention_head: null });
  wire.finish('Done.');
  await pass(5_000);
  expect(wire.streams).toHaveLength(2);
});

it('never reopens a settled prompt when its frame comes late', () => {
  const { conversation, wire, lines } = connected();
  wire.state({ pending_intervention_head: HEAD });
  wire.state({ pending_intervention_head: null });
  wire.display('intervention', 'Run?', { intervention_id: 'p', ...HEAD });
  expect([conversation.prompts.size, lines()]).toEqual([0, ['answer Run? [cancelled]']]);
});

it('clears a prompt that was cancelled before STATE could name it', async () => {
  const { conversation, wire } = connected();
  wire.display('intervention', 'Run?', { intervention_id: 'p', ...HEAD });
  await pass(2_000);
  expect(wire.streams).toHaveLength(2);
  wire.snapshot();
  expect(conversation.prompts.size).toBe(0);
});

it('links a write prompt to the one running edit of that file', () => {
  const { conversation, wire } = connected();
  wire.start('go');
  wire.ask('p', "Write access request: '/project/src/a.py'", YES_NO, 'permission.file.write');
  wire.event('tool_called', { tool: 'write_file', args: { path: 'src/a.py', content: 'x' } });
  const { row } = conversation.tree.get(conversation.prompts.get('p').editRow);
  expect(row.edit).toEqual({ type: 'write', after: 'x' });
});

describe('a prompt whose frame comes after its end', () => {
  it('does not open when history holds its answer', () => {
    const record = restored('intervention_resolved', 'Run?', {
      intervention_id: 'old',
      _answer_label: '[y]es',
    });
    const { conversation, wire } = connected({ history: [restored('user', 'go'), record] });
    wire.display('intervention', 'Run?', { intervention_id: 'old', choices: YES_NO });
    expect([...conversation.prompts.keys()]).toEqual([]);
  });

  it('goes when a later prompt becomes the head', () => {
    const { conversation, wire } = connected();
    wire.display('intervention', 'Run?', { intervention_id: 'old', choices: YES_NO });
    wire.ask('new', 'And this?', YES_NO);
    expect([...conversation.prompts.keys()]).toEqual(['new']);
  });
});
