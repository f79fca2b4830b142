import { describe, expect, it } from 'vitest';
import { connected, exchange, pass } from '../../support/reyn';

const declining = { dialogs: { confirm: async () => false } };

it.each([
  'agents',
  'agent edit role Be brief',
  'answer 12ab yes',
  'attachment a.txt',
  'budget reset',
  'compact',
  'concept skill',
  'cost',
  'donut',
  'exec ls',
  'exec-attach ls',
  'hook off lint',
  'image a.png',
  'list',
  'matrix',
  'mcp retry x',
  'memory view a',
  'model strong',
  'pending claim 1',
  'plugin uninstall a',
  'reload',
  'resident',
  'rewind 3',
  'tasks',
  'visibility off tool exec',
])('runs /%s on the server', async (line) => {
  const { chat, wire } = connected();
  await chat.submit(`/${line}`);
  const [name, ...args] = line.split(' ');
  expect(wire.bodies).toEqual([{ type: 'slash_command', name, args: args.join(' ') }]);
});

it.each([
  ['/img a.png', { name: 'image', args: 'a.png' }],
  [' ／ＣＯＳＴ ', { name: 'cost' }],
  ['/clear', { name: 'clear-history', args: 'confirm' }],
  ['/reset', { name: 'reset', args: 'confirm' }],
  ['/cancel', { type: 'cancel_inflight' }],
  [':review a.py', { type: 'user_message', text: ':review a.py' }],
  ['/usr/bin/env fails', { type: 'user_message' }],
  ['/* a comment */', { type: 'user_message' }],
])('sends %s as %j', async (line, body) => {
  const { chat, wire } = connected();
  await chat.submit(line);
  expect(wire.bodies).toMatchObject([body]);
});

it.each([
  ['/quit', 'disconnect', []],
  ['/exit', 'disconnect', []],
  ['/export', 'exportConversation', []],
  ['/copy', 'copy', ['reply b']],
  ['/copy 2', 'copy', ['reply a']],
  ['/copy list', 'copy', ['reply b']],
])('runs %s here', async (line, dialog, args) => {
  const { chat, wire, dialogs } = connected({ history: ['a', 'b'].flatMap(exchange) });
  await chat.submit(line);
  expect([dialogs[dialog].mock.calls, wire.posts]).toEqual([[args], []]);
});

it('lists every visible command under /help', async () => {
  const { chat, lines } = connected();
  await chat.submit('/help');
  for (const { name, hidden } of chat.commands) expect(lines()[0].includes(`/${name} `), name).toBe(!hidden);
});

it.each(['/clear', '/clear-history confirm', '/reset confirm', '/rewind 3', '/session switch side'])(
  'asks before %s',
  async (line) => {
    const { chat, wire } = connected(declining);
    await chat.submit(line);
    expect([wire.posts, chat.hint]).toEqual([[], undefined]);
  },
);

it('names the agents that a rewind can delete, and reports one that it did', async () => {
  const { chat, wire, dialogs } = connected({ state: { agent_names: ['default', 'docs', 'review'] } });
  await chat.submit('/rewind 3');
  expect(dialogs.confirm.mock.lastCall[1]).toMatch(/deleted, with its history.*docs, review/);
  wire.state({ agent_names: ['default', 'docs'] });
  expect(dialogs.agentRemoved.mock.calls).toEqual([['review']]);
});

it('refreshes the transcript after a clear', async () => {
  const { chat, wire, lines } = connected({ history: exchange('a') });
  await chat.submit('/clear');
  await pass(2_000);
  expect(wire.streams).toHaveLength(2);
  wire.snapshot();
  expect(lines()).toEqual([]);
});

it("opens no picker for another client's /rewind", async () => {
  const { wire, dialogs } = connected();
  wire.display('__rewind_list__', 'seq 9 · turn');
  await pass(1_000);
  expect(dialogs.pick).not.toHaveBeenCalled();
});

it('moves to a new agent once STATE lists it', async () => {
  const { chat, wire, dialogs } = connected();
  void chat.submit('/agent new docs');
  await pass(300);
  expect(dialogs.switchAgent).not.toHaveBeenCalled();
  wire.state({ agent_names: ['default', 'docs'] });
  await pass(300);
  expect(dialogs.switchAgent).toHaveBeenCalledWith('docs');
});

describe('an unknown command', () => {
  it.each([
    ['/modle strong', 'model'],
    ['/cots', 'cost'],
    ['/rew', 'rewind'],
  ])('%s reaches nobody, and suggests /%s', async (line, near) => {
    const { chat, wire } = connected();
    await chat.submit(line);
    expect([wire.posts, chat.draft]).toEqual([[], line]);
    expect(chat.hint.text).toContain(`Did you mean /${near}?`);
  });

  it('can still go to the server, or go as a message', async () => {
    const { chat, wire } = connected();
    await chat.submit('/zzyzx now');
    for (const { text, mode } of chat.hint.actions) await chat.submit(text, mode);
    expect(wire.bodies).toMatchObject([{ name: 'zzyzx', args: 'now' }, { text: '/zzyzx now' }]);
  });
});

describe('sessions', () => {
  function inSide() {
    const made = connected({ history: exchange('main') });
    made.chat.setDraft('half');
    made.wire.event('session_attached', { agent: 'default', session_id: 'side' });
    made.wire.snapshot(exchange('side'));
    return made;
  }

  it('are opened, listed and switched by their own requests', async () => {
    const { chat, wire } = connected();
    wire.respond = () => [200, { sessions: [{ sid: 'side' }], switched: true }];
    await chat.submit('/session new');
    await chat.submit('/session list');
    expect(wire.bodies).toEqual([
      { type: 'attach_request', agent_name: 'default' },
      { type: 'slash_command', name: 'session', args: 'new' },
      { type: 'session_list_request' },
      { type: 'session_switch_request', session_id: 'side' },
    ]);
  });

  it('refill the view, keep the draft, and take no input outside main', async () => {
    const { chat, conversation, wire, lines } = inSide();
    expect([lines(), chat.draft]).toEqual([['turn ask side', 'reply reply side'], 'half']);
    for (const line of ['hello', '/cost', '/cancel']) await chat.submit(line);
    expect(wire.posts).toEqual([]);
    await chat.run(conversation.status.readOnly.way.line).catch(() => {});
    expect(wire.bodies).toEqual([{ type: 'session_switch_request', session_id: 'main' }]);
  });

  it('return to main with a reconnect', async () => {
    const { conversation, wire, lines } = inSide();
    await wire.reconnect(exchange('main'));
    expect(conversation.status).toMatchObject({ session: 'main', readOnly: undefined });
    expect(lines()).toEqual(['turn ask main', 'reply reply main']);
  });

  it('send nothing once the stream has been moved to another agent', async () => {
    const { chat, wire } = connected();
    wire.event('session_attached', { agent: 'docs', session_id: 'main' });
    await chat.submit('hello');
    expect([wire.posts, wire.streams.length, chat.draft]).toEqual([[], 2, 'hello']);
  });
});
