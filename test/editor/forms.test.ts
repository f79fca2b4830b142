import { expect, test } from 'vitest';
import { pause, useEditor } from '../support/editorFixture';

const editor = useEditor();
const button = (name) => editor.prompt().getByRole('button', { name, exact: true });
const field = (label) => editor.prompt().getByLabel(label, { exact: true });
const say = (messageId, delta) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId, delta });
const pausing = (interrupt) => ({
  type: 'RUN_FINISHED',
  outcome: { type: 'interrupt', interrupts: [{ id: 'i', reason: 'input', ...interrupt }] },
});

test('a form outlives a hidden view and a reload, but for its secret, which reaches only the agent', async () => {
  const properties = {
    host: { type: 'string', title: 'Host', pattern: '^[a-z]+$' },
    password: { type: 'string', title: 'Password', format: 'password' },
    region: { title: 'Region', oneOf: [{ const: 'eu1', title: 'Frankfurt' }] },
  };
  const state = { url: 'db://me:hunter2-hunter2@db' };
  const server = await editor.chatWithAgent(({ resume, messages }) =>
    resume
      ? [{ type: 'STATE_SNAPSHOT', snapshot: state }, say('used', 'Using hunter2-hunter2.')]
      : messages.length === 1
        ? [pausing({ message: 'Copy where?', responseSchema: { type: 'object', properties } })]
        : [say('later', 'Still here.')],
  );
  await editor.say('Copy the database');
  await field('Host').fill('DB');
  await field('Password').fill('hunter2-hunter2');
  await field('Region').selectOption({ label: 'Frankfurt' });
  await field('Host').press('Enter');
  await editor.prompt().getByText('Host must match the pattern').waitFor();
  await editor.screenshot('form');

  const shown = () => Promise.all(['Host', 'Password', 'Region'].map((label) => field(label).inputValue()));
  await editor.lookAway();
  await expect.poll(shown).toEqual(['DB', '', 'eu1']);
  await pause(1_500);
  await editor.reload();
  await expect.poll(shown).toEqual(['DB', '', 'eu1']);

  await field('Host').fill('db');
  await field('Password').fill('hunter2-hunter2');
  await button('Submit').click();
  await editor.log.getByText('Using ••••••••.').waitFor();
  expect(server.requests[1].resume[0].payload).toEqual({
    host: 'db',
    password: 'hunter2-hunter2',
    region: 'eu1',
  });

  await pause(1_500);
  await editor.reload();
  await editor.connected();
  await editor.say('And now?');
  await editor.log.getByText('Still here.').waitFor();
  expect(server.requests[2].state).toEqual(state);
  expect(await editor.log.textContent()).not.toContain('hunter2');
  expect(editor.filesHolding('hunter2-hunter2')).toEqual([]);
});

test('a resume that fails brings its card back with the edit, and Reject then works whatever is typed', async () => {
  const properties = { approved: { type: 'boolean' }, editedArgs: { type: 'object' } };
  const server = await editor.chatWithAgent(({ resume }) =>
    !resume
      ? [
          { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'rm', delta: '{"path":"a"}' },
          pausing({ toolCallId: 'c', responseSchema: { type: 'object', properties } }),
        ]
      : resume[0].status === 'resolved'
        ? [{ type: 'RUN_ERROR', message: 'No such argument.' }]
        : [say('kept', 'Kept it.')],
  );
  await editor.say('Tidy up');
  await editor.prompt('Prompt: Run rm?').getByText('Edit arguments').click();
  await field('Arguments').fill('{"file":"b"}');
  await button('Approve').click();
  await editor.prompt().getByText('No such argument.').waitFor();
  expect(await field('Arguments').inputValue()).toBe('{"file":"b"}');
  await field('Arguments').fill('{"file":');
  await button('Reject').click();
  await editor.log.getByText('Kept it.').waitFor();
  expect(server.requests.slice(1).map(({ resume }) => resume)).toEqual([
    [{ interruptId: 'i', status: 'resolved', payload: { approved: true, editedArgs: { file: 'b' } } }],
    [{ interruptId: 'i', status: 'cancelled' }],
  ]);
});
