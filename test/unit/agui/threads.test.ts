import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import writeFileAtomic from 'write-file-atomic';
import {
  inspectedState,
  notices,
  openAgui,
  played,
  temporaryFolder,
  transcript,
} from '../../support/aguiChat';
import { call, pause, run, snapshot, started, state, subagent, text } from '../../support/aguiEvents';

vi.mock('write-file-atomic', async (original) => ({ default: vi.fn((await original()).default) }));

const ID = '7d1f3c52-6a0e-4b8f-9c3d-2e5a7b9c1d40';
const FILE = `${ID}.a.jsonl`;
const VERSION_1 = `{"version":1,"id":"${ID}","title":"Tidy"}
{"messages":[{"id":"u","role":"user","content":"Tidy up"},{"id":"m","role":"assistant","content":"Looking","toolCalls":[{"id":"a","type":"function","function":{"name":"ls","arguments":"{}"}},{"id":"b","type":"function","function":{"name":"rm","arguments":"[1]"}}]},{"id":"r","role":"tool","toolCallId":"a","content":"one file"}],"state":{"files":1},"interrupts":[{"id":"i","reason":"tool_call","toolCallId":"b"}],"marks":[{"after":"r","subagent":"s","row":{"id":"k1","kind":"subagent","text":"scout","state":"done"}},{"after":"r","owner":"s","row":{"id":"k2","kind":"notice","level":"error","text":"slow"}},{"after":"r","end":{"state":"waiting","usage":{"input":4,"output":2}}}]}
`;

function withFile(content) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, FILE), content);
  const value = {
    version: 1,
    draft: '',
    attachments: [],
    recall: [],
    unsent: [],
    secretPrompts: [],
    thread: FILE,
  };
  return { folder, stored: { value } };
}
const titles = async (store) => (await store.list()).map(({ title }) => title).sort();
const picking = (label) => async (_, items) => items.find((item) => item.label === label).value;
/** Opening the list waits for pending saves. */
async function flush({ chat, dialogs }) {
  dialogs.pick.mockResolvedValueOnce(undefined);
  await chat.run('/threads');
}

describe('reopening', () => {
  test('a crash keeps what had streamed five seconds before it', async () => {
    const open = await openAgui();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    await open.chat.submit('go');
    open.agent.emit(started);
    await flush(open);
    for (const delta of ['So', ' far']) {
      open.agent.emit({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta });
      await vi.advanceTimersByTimeAsync(5_000);
      await flush(open);
    }
    const { conversation } = await openAgui({ folder: open.folder, stored: structuredClone(open.stored) });
    expect(transcript(conversation)).toEqual(['turn go [truncated]', 'reply So far']);
  });

  test('a version-1 file opens whole, and its prompt can be answered', async () => {
    const open = await openAgui(withFile(VERSION_1));
    const { conversation, chat, agent } = open;
    expect(transcript(conversation)).toEqual([
      'turn Tidy up [waiting]',
      'reply Looking',
      'tool ls {} [done]',
      'tool rm [1] [waiting]',
      'subagent scout [done]',
      '  error slow',
    ]);
    expect(conversation.tree.lastTurn.row.usage).toEqual({ input: 4, output: 2 });
    expect(conversation.status.thread).toBe('Tidy');
    await chat.answer('i', { choice: 'approve' });
    const { messages, state } = JSON.parse(VERSION_1.split('\n')[1]);
    expect(agent.requests[0]).toMatchObject({
      threadId: ID,
      messages,
      state,
      resume: [{ interruptId: 'i' }],
    });
  });

  test.each([
    [
      '{"reason":"on_interrupt","id":"a-b","message":"Delete?","metadata":{"question":"Delete?"}}',
      { forwardedProps: { command: { resume: false } } },
    ],
    [
      '{"reason":"on_interrupt","id":"a-b","message":"Delete?"}',
      { forwardedProps: { command: { resume: false } } },
    ],
    [
      '{"reason":"on_interrupt","id":"a-b","metadata":{"id":"f","reason":"crewai:human_feedback","message":"Delete?","responseSchema":{"enum":["yes","no"]}}}',
      { resume: [{ interruptId: 'f', payload: 'no' }] },
    ],
    [
      '{"reason":"langgraph:interrupt","id":"a1","metadata":{"langgraph":{"raw":"Delete?"}}}',
      { resume: [{ status: 'resolved', payload: false }] },
    ],
  ])('the version-1 interrupt %s is refused in its own dialect', async (interrupt, request) => {
    const content = VERSION_1.replace(/"interrupts":\[.*?\]/, `"interrupts":[${interrupt}]`);
    const { conversation, chat, agent } = await openAgui(withFile(content));
    const [{ id, question, choices }] = conversation.prompts.values();
    await chat.answer(id, { choice: choices[1].id });
    expect([question, agent.requests[0]]).toMatchObject(['Delete?', request]);
  });

  test('state and pending interrupts come back', async () => {
    const first = await played(
      started,
      state({ n: 1 }),
      call('c', 'rm'),
      pause({ id: 'i', reason: 'approval' }),
    );
    const second = await first.reopen();
    expect([...second.conversation.prompts]).toEqual([...first.conversation.prompts]);
    expect(await inspectedState(second)).toEqual({ n: 1 });
  });

  test('a run that a crash cut off is truncated, and stays so', async () => {
    const crashed = await openAgui();
    await crashed.chat.submit('go');
    crashed.agent.emit(started, subagent('s', 'scout'));
    await flush(crashed);
    const { folder, stored } = withFile(readFileSync(join(crashed.folder, readdirSync(crashed.folder)[0])));
    const second = await openAgui({ folder, stored });
    await second.say('again', run());
    expect(transcript((await second.reopen()).conversation)).toEqual([
      'turn go [truncated]',
      'subagent scout [unknown]',
      'turn again [done]',
    ]);
  });

  test('a thread that the agent emptied stays empty', async () => {
    const open = await played(run(text('m', 'hi')));
    await flush(open);
    await open.say('forget', run(snapshot()));
    expect((await open.thread()).messages).toEqual([]);
  });
});

describe('safety', () => {
  test.each([
    ['cut short', VERSION_1.slice(0, 200)],
    ['empty', ''],
    ['newer', VERSION_1.replace('"version":1', '"version":3')],
    ['of the wrong shape', VERSION_1.replace('"role":"user"', '"role":7')],
    ['wrong in a row', VERSION_1.replace('"level":"error"', '"subject":7')],
  ])('a file that is %s is reported and left as it is', async (_, content) => {
    const { conversation, say, thread, folder } = await openAgui(withFile(content));
    expect(notices(conversation, 'error')).toEqual([expect.stringContaining(FILE)]);
    await say('go', run());
    expect((await thread()).messages).toHaveLength(1);
    expect(readFileSync(join(folder, FILE), 'utf8')).toBe(content);
  });

  test('a write that dies half way leaves the stored thread, and is reported', async () => {
    const { conversation, chat, store, folder, reopen } = await openAgui(withFile(VERSION_1));
    writeFileAtomic.mockImplementationOnce(async (path, content) => {
      writeFileSync(`${path}.12345`, content.slice(0, 90));
      throw new Error('ENOSPC');
    });
    await chat.run('/rename Other');
    expect(notices(conversation, 'error').at(-1)).toContain('ENOSPC');
    expect(readFileSync(join(folder, FILE), 'utf8')).toBe(VERSION_1);
    expect(await titles(store)).toEqual(['Tidy']);
    expect((await reopen()).conversation.prompts.size).toBe(1);
  });

  test('saves leave one file, which only its owner can read', async () => {
    const { say, thread, folder } = await played(run());
    await say('again', run());
    await thread();
    const modes = readdirSync(folder).map((file) => statSync(join(folder, file)).mode & 0o777);
    expect(modes).toEqual([process.platform === 'win32' ? 0o666 : 0o600]);
  });

  test('two windows that continue one thread both keep their turns', async () => {
    const base = await played(run());
    await base.thread();
    const window = () => openAgui({ folder: base.folder, stored: structuredClone(base.stored) });
    const [left, right] = [await window(), await window()];
    await Promise.all([left.say('left', run()), right.say('right', run())]);
    for (const [open, said] of [
      [left, 'left'],
      [right, 'right'],
    ])
      expect(transcript((await open.reopen()).conversation)).toEqual([
        'turn go [done]',
        `turn ${said} [done]`,
      ]);
    expect(await base.store.list()).toHaveLength(2);
  });

  test('a thread that another window saves while the list shows still opens', async () => {
    const writer = await played(run());
    await flush(writer);
    const reader = await openAgui({ folder: writer.folder });
    reader.dialogs.pick.mockImplementationOnce(async (_, items) => {
      await writer.say('more', run());
      await flush(writer);
      return items[1].value;
    });
    await reader.chat.run('/threads');
    expect(transcript(reader.conversation)).toEqual(['turn go [done]', 'turn more [done]']);
  });
});

describe('commands', () => {
  test('new, rename, list and delete', async () => {
    const { conversation, chat, agent, dialogs, store, say } = await played(run(state(1)));
    await chat.run('/new');
    expect(transcript(conversation)).toEqual([]);
    await say('second', run());
    expect(agent.requests[1]).toMatchObject({ state: {}, messages: [{ content: 'second' }] });
    expect(agent.requests[1].threadId).not.toBe(agent.requests[0].threadId);
    await chat.run('/rename Plans');
    expect(await titles(store)).toEqual(['Plans', 'go']);

    dialogs.pick.mockImplementationOnce(picking('go'));
    await chat.run('/threads');
    expect(transcript(conversation)).toEqual(['turn go [done]', 'state 1']);
    dialogs.confirm.mockResolvedValueOnce(false);
    await chat.run('/delete');
    expect(await titles(store)).toEqual(['Plans', 'go']);
    await chat.run('/delete');
    expect([await titles(store), transcript(conversation)]).toEqual([['Plans'], []]);
  });

  test("a thread's prompts leave with it", async () => {
    const { conversation, chat } = await openAgui(withFile(VERSION_1));
    await chat.run('/new');
    expect(conversation.prompts.size).toBe(0);
  });

  test('the thread cannot change during a run', async () => {
    const { chat } = await openAgui();
    await chat.submit('go');
    await expect(chat.run('/new')).rejects.toThrow('Stop the run');
  });

  test.each([
    ['/delete', 'confirm', true],
    ['/rename', 'ask', 'Other'],
  ])('%s never acts on a thread that was opened behind its dialog', async (line, dialog, reply) => {
    const { conversation, chat, dialogs, store, say } = await played(run());
    dialogs[dialog].mockImplementationOnce(async () => {
      await chat.run('/new');
      await say('second', run());
      return reply;
    });
    await expect(chat.run(line)).rejects.toThrow('changed');
    await chat.dispose();
    expect([await titles(store), conversation.status.thread]).toEqual([['go', 'second'], 'second']);
  });

  test('a rename during a change of thread loses neither', async () => {
    const { chat, dialogs, store, say } = await played(run());
    await chat.run('/new');
    await say('second', run());
    const read = store.read.bind(store);
    let renaming;
    vi.spyOn(store, 'read').mockImplementationOnce((file) => {
      renaming = chat.run('/rename Other').catch(() => {});
      return read(file);
    });
    dialogs.pick.mockImplementationOnce(picking('go'));
    await chat.run('/threads');
    await renaming;
    await say('third', run());
    await chat.dispose();
    expect(await titles(store)).toEqual(['go', 'second']);
  });
});
