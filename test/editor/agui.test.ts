import { expect, test } from 'vitest';
import { useEditor } from '../support/editorFixture';

const say = (messageId, delta, more = {}) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId, delta, ...more });
const call = (toolCallId, toolCallName, delta) => ({
  type: 'TOOL_CALL_CHUNK',
  toolCallId,
  toolCallName,
  delta,
});
const RECORDING = [
  { type: 'RUN_STARTED', threadId: 't', runId: 'r' },
  say('m', 'From a file.'),
  { type: 'TOOL_CALL_END', toolCallId: 'x' },
  { type: 'RUN_FINISHED', threadId: 't', runId: 'r' },
];

const editor = useEditor({
  files: {
    'run.sse': `\uFEFF${RECORDING.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join('')}`,
  },
});

const pasteImage = () =>
  editor.composer.evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(['PNG'], 'shot.png', { type: 'image/png' }));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });

test('interrupts survive a restart, and resume together', async () => {
  const responseSchema = {
    type: 'object',
    required: ['seats'],
    properties: { seats: { type: 'integer', title: 'Seats' }, meal: { enum: ['fish', 'none'] } },
  };
  const interrupts = [
    { id: 'a', reason: 'approval', message: 'Book it?', toolCallId: 'c' },
    { id: 'b', reason: 'input', message: 'Details', responseSchema },
  ];
  const server = await editor.chatWithAgent(({ resume }) =>
    resume
      ? [{ type: 'TOOL_CALL_RESULT', messageId: 'r', toolCallId: 'c', content: 'ok' }, say('done', 'Booked.')]
      : [
          { type: 'SUBAGENT_STARTED', subagentRunId: 's', name: 'researcher', description: 'Finds flights' },
          say('sub', 'Found three.', { subagentRunId: 's' }),
          { type: 'SUBAGENT_FINISHED', subagentRunId: 's' },
          { type: 'ACTIVITY_SNAPSHOT', messageId: 'act', activityType: 'plan', content: { steps: 2 } },
          { type: 'STATE_SNAPSHOT', snapshot: { city: 'Oslo' } },
          call('c', 'book', '{"to":"Oslo"}'),
          { type: 'RUN_FINISHED', outcome: { type: 'interrupt', interrupts } },
        ],
  );
  await editor.say('Book a flight');
  await editor.prompt('Prompt: Details').waitFor();
  await editor.page.waitForTimeout(1_500);
  await editor.screenshot('agui');
  await editor.reload();

  await editor.log.getByText('Found three.').waitFor();
  await editor.prompt('Prompt: Book it?').getByRole('button', { name: 'Approve' }).click();
  await editor.prompt('Prompt: Details').getByRole('button', { name: 'Submit' }).click();
  await editor.panel.getByText('Seats is required.').waitFor();
  await editor.panel.getByLabel('Seats').fill('２');
  await editor.panel.getByLabel('meal').selectOption('fish');
  await editor.prompt('Prompt: Details').getByRole('button', { name: 'Submit' }).click();
  await editor.log.getByText('Booked.').waitFor();
  expect(server.requests).toHaveLength(2);
  expect(server.requests[1]).toMatchObject({
    state: { city: 'Oslo' },
    resume: [
      { interruptId: 'a', status: 'resolved', payload: { approved: true } },
      { interruptId: 'b', payload: { seats: 2, meal: 'fish' } },
    ],
  });
  await editor.command('Reyn: Inspect Agent State');
  await editor.page.locator('.editor-instance').getByText('"Oslo"').waitFor();
});

test('threads are listed, reopened, renamed and deleted', async () => {
  await editor.chatWithAgent(({ messages }) => [
    say(`m${messages.length}`, `Echo: ${messages.at(-1).content}`),
  ]);
  await editor.say('alpha');
  await editor.log.getByText('Echo: alpha').waitFor();
  await editor.idle();
  await editor.command('Reyn: New Thread');
  await editor.panel.getByText('Type a message below to start.').waitFor();
  await editor.status.getByRole('button', { name: 'New thread' }).click();
  await editor.pick('alpha');
  await editor.log.getByText('Echo: alpha').waitFor();
  await editor.say('/rename Trip');
  await editor.status.getByRole('button', { name: 'Trip' }).waitFor();
  await editor.say('/delete');
  await editor.dialog('Delete');
  await editor.status.getByRole('button', { name: 'New thread' }).click();
  await editor.quick.getByText('New thread').waitFor();
  expect(await editor.quick.getByText('Trip').count()).toBe(0);
  await editor.page.keyboard.press('Escape');
});

test('a pasted image survives a reload and goes to an AG-UI agent; for Reyn, the panel says what works instead', async () => {
  const server = await editor.chatWithAgent(() => [say('m', 'A picture.')]);
  await pasteImage();
  await editor.panel.getByRole('button', { name: 'shot.png', exact: true }).waitFor();
  await editor.page.waitForTimeout(1_000);
  await editor.reload();
  await editor.connected();
  await editor.say('What is this?');
  await editor.log.getByText('A picture.').waitFor();
  expect(server.requests[0].messages[0].content[1]).toEqual({
    type: 'image',
    source: { type: 'data', value: btoa('PNG'), mimeType: 'image/png' },
  });

  await editor.chatWith();
  await pasteImage();
  await editor.panel.getByText(/Reyn has no upload.*\/image/).waitFor();
});

test('a recording opens read-only, in both views', async () => {
  await editor.command('View: Show Explorer');
  await editor.command('Reyn: Open Recording…');
  await editor.quick.locator('.monaco-list-row').getByText('run.sse').click();
  await editor.log.getByText('From a file.').waitFor();
  await editor.log.getByText(/broke the protocol:/).waitFor();
  expect(await editor.composer.isDisabled()).toBe(true);
  await editor.command('Reyn: Toggle Arrival Order');
  await editor.log.getByText('run started').waitFor();
  await editor.screenshot('arrival-order');
});
