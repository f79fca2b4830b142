import { describe, expect, it } from 'vitest';
import { HIDDEN } from '../../../src/conversation/mask';
import { exactPath } from '../../../src/conversation/maskedRow';
import { exits, posted } from '../../support/chat';
import { connected, pass, restored, YES_NO } from '../../support/reyn';

async function everything(made) {
  await pass(1_000);
  return exits(made);
}

const shownRows = ({ chat }) => posted(chat).flatMap(({ rows }) => rows?.put ?? []);

function asked(options) {
  const made = connected(options);
  made.wire.start('go');
  made.wire.event('tool_called', { tool: 'install' });
  made.wire.ask('p', 'Value?', [], 'mcp_install.secret');
  return made;
}

function echo(wire, text) {
  wire.event('user_answered_intervention', { intervention_id: 'p', answer_text: text });
  wire.event('intervention_answer_submitted', { intervention_id: 'p', text });
  wire.event('tool_returned', { tool: 'install', result: { text, raw: JSON.stringify({ text }) } });
}

describe.each(['zq-long-secret', 'zq"with\'quotes\\', 'zq42'])('the secret %s', (text) => {
  it('goes to the server and nowhere else', async () => {
    const made = asked();
    expect(made.conversation.prompts.get('p').input).toBe('secret');
    await made.chat.answer('p', { text });
    echo(made.wire, text);
    expect(made.wire.bodies[0].text).toBe(text);
    expect(await everything(made)).toContain(HIDDEN);
    expect(await everything(made)).not.toContain('zq');
  });

  it('is hidden when the model streams it back a character at a time', async () => {
    const made = asked();
    await made.chat.answer('p', { text });
    for (const piece of `It is ${text}, ok`) made.wire.event('agent_delta', { text: piece, round_index: 2 });
    expect(shownRows(made).find(({ kind }) => kind === 'reply').text).toBe(`It is ${HIDDEN}, ok`);
    const deltas = shownRows(made).filter(({ origin }) => origin === 'text');
    expect(deltas.map((row) => row.text).join('')).toBe(`It is ${HIDDEN}, ok`);
    expect(made.logged.join()).not.toMatch(/"text":"[zq]"/);
  });

  it('is hidden in any field, but a pending prompt shows all that it grants', async () => {
    const made = asked();
    await made.chat.answer('p', { text });
    const { wire } = made;
    wire.display('reasoning', text, { chain_id: 'c', reasoning: { summary: text } });
    wire.display('presentation', '', { nodes: [{ component: 'text', text }] });
    wire.event('tool_returned', { tool: 'install', result: { client_id: text } });
    wire.state({ queue: [{ msg_id: 'm', text }] });
    wire.ask('q', `Run login ${text}?`, YES_NO);
    expect(posted(made.chat)[1].panel.prompts[0].question).toBe(`Run login ${text}?`);
    await made.chat.answer('q', { choice: 'yes' });
    expect(await everything(made)).not.toContain('zq');
  });

  it('is hidden when another client answers', async () => {
    const made = asked();
    echo(made.wire, text);
    expect(await everything(made)).not.toContain('zq');
  });

  it('is hidden in history after a reload', async () => {
    const { chat, stored } = asked();
    await chat.dispose();
    const _result = { result: `---\ntext: '${text.replaceAll("'", "''")}'\n---` };
    const history = [
      restored('user', 'go'),
      restored('intervention_resolved', 'Value?', { intervention_id: 'p', _answer_label: text }),
      restored('tool_call_started', 'install', { _result_kind: 'tool_call_completed', _result }),
    ];
    expect(await everything(connected({ stored, history }))).not.toContain('zq');
  });
});

it('hides a very short secret in results only, as a word', async () => {
  const made = asked();
  await made.chat.answer('p', { text: '1' });
  made.wire.event('tool_returned', { tool: 'install', result: 'code 1 of 12' });
  made.wire.event('agent_delta', { text: 'Step 1', round_index: 1 });
  expect(await everything(made)).toContain(`code ${HIDDEN} of 12`);
  expect(shownRows(made).map(({ text }) => text)).toContain('Step 1');
});

it('hides an old answer whose question asks for a secret, and shows other answers', async () => {
  const record = (prompt, _answer_label) =>
    restored('intervention_resolved', prompt, { prompt, _answer_label });
  const shown = await everything(
    connected({ history: [record('Your API key?', 'zq[1]key'), record('Name?', 'billing')] }),
  );
  expect(shown).toContain('billing');
  expect(shown).not.toContain('zq');
});

it('leaves a call and its edit exact, for the diff and for matching history', async () => {
  const made = asked();
  await made.chat.answer('p', { text: 'postgres' });
  const args = { path: 'postgres.conf', old_string: 'a', new_string: 'postgresql' };
  made.wire.event('tool_called', { tool: 'edit_file', args });
  const { row } = made.conversation.tree.root.descendants().findLast(({ row }) => row.kind === 'tool');
  expect(row).toMatchObject({ args, edit: { after: 'postgresql' } });
  expect(await everything(made)).not.toContain('postgres');
  expect(exactPath(made.conversation, `${HIDDEN}.conf`)).toBe('postgres.conf');
});

it('remembers a secret whose prompt is on an older page of history', async () => {
  const { chat, stored } = asked();
  await chat.answer('p', { text: 'zq-long-secret' });
  await chat.dispose();
  const history = [restored('user', 'again'), restored('agent', 'It was zq-long-secret.')];
  expect(await everything(connected({ stored, history }))).not.toContain('zq');
});

it('forgets a secret when the history is cleared', async () => {
  const made = asked();
  await made.chat.answer('p', { text: 'postgres' });
  made.wire.finish('Done.');
  await made.wire.reconnect([]);
  made.wire.start('Use postgres', 'd');
  expect(await everything(made)).toContain('Use postgres');
});

it('does not return a rejected secret to the composer', async () => {
  const made = asked();
  made.wire.respond = () => {
    made.wire.state({ pending_intervention_head: null });
    return [409, { answered: false, reason: 'no match' }];
  };
  await expect(made.chat.answer('p', { text: 'zq-long-secret' })).rejects.toThrow('no longer waiting');
  expect(made.chat.draft).toBe('');
});

it.each([200, 400])('keeps no trace of /answer after a %i', async (status) => {
  const line = '/answer p zq-long-secret';
  const made = asked();
  made.wire.respond = () => [status, {}];
  // The composer shows the line for as long as it is typed there.
  const kept = async () => (await everything(made)).replace(`"draft":"${line}"},`, '');
  made.chat.setDraft(line);
  expect(await kept()).not.toContain('zq');
  made.chat.setDraft('');
  await made.chat.submit(line);
  expect(await kept()).not.toContain('zq');
});

it('neither recalls nor stores a misspelt /answer', async () => {
  const { chat, stored } = asked();
  await chat.submit('/anwser p zq-long-secret');
  expect(JSON.stringify([chat.recall, stored])).not.toContain('zq');
});
