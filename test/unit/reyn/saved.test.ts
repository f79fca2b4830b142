import { expect, it } from 'vitest';
import { connected, connecting, exchange, never, pass, restored } from '../../support/reyn';

const VERSION_1 = `{
  "version": 1,
  "draft": "half a thought",
  "attachments": [{ "id": "a", "label": "app.py:1-2", "text": "code" }],
  "recall": ["earlier"],
  "unsent": [
    { "id": "1", "text": "ask ran", "state": "sending", "stream": "s", "twins": 0 },
    { "id": "2", "text": "still queued", "state": "queued", "serverId": "m", "stream": "s", "twins": 0 },
    { "id": "3", "text": "ask twin", "state": "queued", "serverId": "n", "stream": "s", "twins": 1 },
    { "id": "4", "text": "never left", "state": "waiting" }
  ],
  "secretPrompts": ["p"]
}`;

it('reads a version 1 value, and settles its messages by the snapshot without sending any', async () => {
  const { chat, wire, queue } = connected({
    stored: { value: JSON.parse(VERSION_1) },
    history: ['twin', 'ran'].flatMap(exchange),
    state: { queue: [{ msg_id: 'm', chain_id: 'c', text: 'still queued' }] },
  });
  await pass(5_000);
  expect(chat).toMatchObject({
    draft: 'half a thought',
    recall: ['earlier'],
    attachments: [{ text: 'code' }],
  });
  expect(queue()).toEqual(['still queued [queued]', 'ask twin [lost]', 'never left [refused]']);
  expect(wire.posts).toEqual([]);
});

it.each([null, 'text', { version: 3 }, { version: 1, draft: 3 }])(
  'starts empty from the value %j',
  (value) => {
    expect(connected({ stored: { value } }).chat.draft).toBe('');
  },
);

it('keeps the draft across a reload', async () => {
  const { chat, stored } = connected();
  chat.setDraft('half');
  await chat.dispose();
  expect(connected({ stored }).chat.draft).toBe('half');
});

it('stores text that could not be sent before a crash can lose it', async () => {
  const { chat, stored } = connecting();
  await chat.submit('hello');
  expect(stored.value.draft).toBe('hello');
});

it('stores that a message went out as it goes, so a crash cannot call it unsent', async () => {
  const { chat, wire, stored } = connected();
  wire.respond = () => new Promise((resolve) => setTimeout(resolve, 10, [200, {}]));
  await chat.submit('a');
  await chat.submit('b');
  await pass(10);
  expect(stored.value.unsent.map(({ state }) => state)).toEqual(['sending', 'sending']);
});

it("does not write over the next chat's storage once it is closed", async () => {
  const { chat, wire, stored } = connected();
  wire.respond = never;
  await chat.submit('hello');
  await chat.dispose();
  stored.value = 'the next chat';
  chat.setDraft('late');
  await pass(60_000);
  expect(stored.value).toBe('the next chat');
});

it('keeps what is attached and typed after a disconnect', async () => {
  const { chat, stored } = connected();
  await chat.close();
  chat.attach({ label: 'a.py:1-2', text: 'code' });
  chat.setDraft('about this');
  await chat.dispose();
  expect(connected({ stored }).chat).toMatchObject({ draft: 'about this', attachments: [{ text: 'code' }] });
});

it.each([
  [':review a.py', '\n\na.py', []],
  [':review a.py', '\n\nb.py', [':review a.py [lost]']],
  [':review a.py', '\n\ndata.py', [':review a.py [lost]']],
  [':review', '', []],
  [':review', '\n\nb.py', [':review [lost]']],
])('settles an unconfirmed %j by a skill in history that ends in %j', async (line, ending, left) => {
  const { chat, wire, queue } = connected();
  wire.respond = ({ body }) => (body.type === 'user_message' ? never() : [200, {}]);
  await chat.submit(line);
  await pass(11_000);
  await wire.reconnect([restored('user', `[:review]\nReview the file.\n${ending}`)]);
  expect(queue()).toEqual(left);
});
