import { describe, expect, test } from 'vitest';
import { Presenter } from '../../../src/chat/presenter';
import { HIDDEN } from '../../../src/conversation/mask';
import { openAgui, played, transcript } from '../../support/aguiChat';
import { call, finished, pause, result, run, snapshot, started, state, text } from '../../support/aguiEvents';
import { exits, posted, vaultWith } from '../../support/chat';

const PASSWORD = { responseSchema: { type: 'string', format: 'password' } };
const form = (properties) => ({ responseSchema: { type: 'object', properties } });
const submit = (values) => ({ choice: 'submit', values });

async function answered(answer, interrupt = PASSWORD) {
  const open = await played(started, pause({ id: 'i', reason: 'input', message: 'Well?', ...interrupt }));
  await open.chat.answer('i', typeof answer === 'string' ? { text: answer } : answer);
  return open;
}

const everything = async (open) => exits(open) + (await open.files());
const shownRows = (chat) => posted(chat).flatMap(({ rows }) => rows?.put ?? []);

test.each([
  [PASSWORD, { text: 'open "sesame"' }, 'open "sesame"'],
  [{ reason: 'password_input' }, { text: 'sesame' }, 'sesame'],
  [form({ apiKey: { type: 'string' } }), submit({ apiKey: 'sesame' }), { apiKey: 'sesame' }],
  [form({ pin: { type: 'integer', writeOnly: true } }), submit({ pin: '73519284' }), { pin: 73519284 }],
])('a secret asked by %j goes to the agent and nowhere else', async (interrupt, answer, payload) => {
  const open = await answered(answer, interrupt);
  const { agent } = open;
  expect(agent.requests[1].resume[0].payload).toEqual(payload);
  await agent.reply(
    { ...started, input: agent.requests[1] },
    [...call('c', 'login'), result('c', JSON.stringify(payload)), state({ payload })],
    text('m', 'Signed in'),
    finished(),
  );
  await open.chat.run('/state');
  const left = (await everything(open)) + open.dialogs.show.mock.lastCall[1];
  expect(left).toContain('Signed in');
  expect(left).not.toMatch(/sesame|73519284/);
});

describe('the password "postgres"', () => {
  const args = '{"path":"backup/postgres.dump"}';
  async function asksToDelete() {
    const open = await answered('postgres');
    const approval = { id: 'j', reason: 'tool_call', toolCallId: 'c' };
    await open.agent.reply(started, state({ engine: 'postgresql' }), call('c', 'rm', args), pause(approval));
    return open;
  }

  test.each([false, true])(
    'changes nothing that the agent gets or a prompt shows (reloaded: %s)',
    async (reloads) => {
      const first = await asksToDelete();
      const { chat, agent } = reloads ? await first.reopen() : first;
      expect(posted(chat)[1].panel.prompts[0].args).toContain('backup/postgres.dump');
      expect(JSON.stringify(shownRows(chat))).not.toContain('postgres');
      await chat.answer('j', { choice: 'approve' });
      const request = agent.requests.at(-1);
      expect(request.state).toEqual({ engine: 'postgresql' });
      expect(request.messages[1].toolCalls[0].function.arguments).toBe(args);
    },
  );

  test('is an ordinary word in the next thread, and secret again in its own', async () => {
    const { chat, say, dialogs } = await asksToDelete();
    await chat.run('/new');
    await say('next', run(text('m', 'Use postgres.')));
    expect(shownRows(chat).map((row) => row.text)).toContain('Use postgres.');
    expect(JSON.stringify(shownRows(chat))).not.toContain('backup/');
    dialogs.pick.mockImplementationOnce(async (_, items) => items.find(({ label }) => label === 'go').value);
    await chat.run('/threads');
    expect(JSON.stringify(shownRows(chat))).toContain(`backup/${HIDDEN}.dump`);
  });

  test('leaves its thread readable, but never sends it masked, once the key is gone', async () => {
    const first = await asksToDelete();
    const before = await first.files();
    const second = await first.reopen({ vault: vaultWith(undefined) });
    expect(transcript(second.conversation)).toContain(`tool rm {"path":"backup/${HIDDEN}.dump"} [waiting]`);
    await expect(second.chat.answer('j', { choice: 'approve' })).rejects.toThrow('cannot go on');
    await second.chat.submit('more');
    expect(second.agent.requests).toEqual([]);
    expect(await second.files()).toBe(before);
  });
});

test('a secret stays masked when a snapshot repeats it after a reload', async () => {
  const first = await answered('sesame-42');
  await first.agent.reply(run());
  const second = await first.reopen();
  await second.say('again', run(snapshot({ id: 'm', role: 'assistant', content: 'It was sesame-42.' })));
  const left = await everything(second);
  expect(left).toContain(`It was ${HIDDEN}.`);
  expect(left).not.toContain('sesame');
});

test('a secret that the person also typed is stored masked, and comes back exact', async () => {
  const first = await answered('sesame-42');
  await first.agent.reply(run());
  first.chat.setDraft('Is sesame-42 right?');
  const second = await first.reopen();
  expect(first.stored.value.draft).toBe(`Is ${HIDDEN} right?`);
  expect(second.chat.draft).toBe('Is sesame-42 right?');
});

test.each([
  ['a RUN_ERROR', (agent) => agent.reply({ type: 'RUN_ERROR', message: 'Bad key sk-old-1234' })],
  ['a 401', (agent) => agent.refuse(401, { error: 'Bad key sk-old-1234' })],
  ['a 400', (agent) => agent.refuse(400, { error: 'Bad key sk-old-1234' })],
])("the server's token is masked in %s, also once it is no longer the token", async (_, fail) => {
  const open = await openAgui();
  open.conversation.mask.add({ tokens: ['sk-old-1234'] });
  await open.chat.submit('go');
  await fail(open.agent);
  expect(exits(open)).toContain(`Bad key ${HIDDEN}`);
  expect((await everything(open)) + (await everything(await open.reopen()))).not.toContain('sk-old');
});

const spelled = (whole, event) => [...whole].map((delta) => ({ ...event, delta, rawEvent: { delta } }));
test.each([
  [
    'content',
    [
      { type: 'TEXT_MESSAGE_START', messageId: 'm' },
      ...spelled('Got zqxj zq', { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm' }),
      { type: 'TEXT_MESSAGE_END', messageId: 'm' },
    ],
  ],
  [
    'chunks',
    [
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm' },
      ...spelled('Got zqxj zq', { type: 'TEXT_MESSAGE_CHUNK' }),
    ],
  ],
])(
  'a secret that comes back in pieces of %s is hidden, and text that only begins like it is not',
  async (_, events) => {
    const open = await answered('zqxj');
    const replies = [];
    let reply = '';
    const post = ({ rows }) => {
      reply = rows?.put.find(({ kind }) => kind === 'reply')?.text ?? reply + (rows?.append[0]?.[1] ?? '');
      replies.push(reply);
    };
    const presenter = new Presenter('chat', open.chat, { post, appearance: () => ({}) });
    presenter.start();
    open.agent.emit(
      started,
      spelled('{"key":"zqxj"}', { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'login' }),
      [...'zqxj'].map((event) => ({ type: 'RAW', event })),
    );
    for (const event of [...events, finished()]) {
      open.agent.emit(event);
      presenter.refresh();
    }
    presenter.dispose();
    await open.agent.close();
    expect(replies.filter((shown) => !`Got ${HIDDEN} zq`.startsWith(shown))).toEqual([]);
    expect(reply).toBe(`Got ${HIDDEN} zq`);
    const lines = shownRows(open.chat).map((row) => row.text);
    expect([...lines, ...open.logged, await open.files()].join('')).not.toMatch(/xj|"[xj]"/);
  },
);

test('a reply that breaks off inside a secret shows none of it', async () => {
  const open = await answered('zq-long-secret');
  await open.agent.reply(started, text('m', 'It is zq-long-se').slice(0, 2));
  expect(JSON.stringify(shownRows(open.chat))).not.toContain('zq');
});

test('a secret that is also a word of the protocol breaks nothing', async () => {
  const open = await answered('assistant');
  await open.agent.reply(started, text('assistant', 'hi', { role: 'assistant' }), finished());
  const lines = ['turn go [done]', `answer Well? ${HIDDEN} [done]`, 'reply hi'];
  expect(transcript(open.conversation)).toEqual(lines);
  expect(transcript((await open.reopen()).conversation)).toEqual(lines);
});
