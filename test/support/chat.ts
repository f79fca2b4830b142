import { vi } from 'vitest';
import { Chat } from '../../src/chat/chat';
import { Presenter } from '../../src/chat/presenter';
import { withSeal } from '../../src/chat/sealedStorage';
import { Vault } from '../../src/chat/vault';
import { exportJson, exportMarkdown } from '../../src/conversation/export';
import { Mask } from '../../src/conversation/mask';

export const vaultWith = (key) => new Vault({ get: async () => key, set: async (made) => void (key = made) });

/** The secret storage that every chat of a test run shares. */
export const sharedVault = vaultWith(undefined);

/** A chat on `connect(context)`, with dialogs that agree and storage that outlives it. */
export function makeChat(connect, { dialogs = {}, stored = { value: undefined }, vault = sharedVault } = {}) {
  const logged = [];
  const spies = {
    pick: vi.fn(async (_title, items) => items[0]?.value),
    ask: vi.fn(async () => undefined),
    confirm: vi.fn(async () => true),
    copy: vi.fn(async () => {}),
    show: vi.fn(async () => {}),
    switchAgent: vi.fn(async () => {}),
    agentRemoved: vi.fn(),
    disconnect: vi.fn(async () => {}),
    exportConversation: vi.fn(async () => {}),
    ...dialogs,
  };
  const mask = new Mask();
  const storage = {
    read: () => stored.value,
    write: async (saved) => void (stored.value = JSON.parse(JSON.stringify(saved))),
  };
  const chat = new Chat({
    connect,
    mask,
    dialogs: spies,
    log: { info: (text) => logged.push(text), trace: (text) => logged.push(text()) },
    storage: withSeal(storage, vault, mask),
  });
  return { chat, conversation: chat.conversation, dialogs: spies, logged, stored };
}

/** All that a page is posted when it opens the chat with every row unfolded, in both views. */
export function posted(chat) {
  const posts = [];
  const presenter = new Presenter('chat', chat, { post: (post) => posts.push(post), appearance: () => ({}) });
  presenter.start();
  for (const { row } of chat.conversation.tree.root.descendants()) presenter.fold(row.id, true);
  presenter.toggleArrivalOrder();
  presenter.dispose();
  return posts;
}

/** All that has left the host, or can, as one text: for the page, an export, the log and the saved chat. */
export function exits({ chat, conversation, logged, stored }) {
  const { seal, ...saved } = stored.value ?? {};
  const shown = [posted(chat), exportJson(conversation), exportMarkdown(conversation), logged, saved];
  return JSON.stringify([...shown, seal && Buffer.from(seal, 'base64').length]);
}

/** Every row that holds something, in reading order. */
export const rowsOf = (conversation) =>
  conversation.tree.root
    .descendants()
    .map(({ row }) => row)
    .filter(
      ({ kind, text }) => kind !== 'tools' && (text !== '' || (kind !== 'reply' && kind !== 'reasoning')),
    );

/** The transcript as lines such as "tool read_file [done]". */
export const outline = (conversation) =>
  rowsOf(conversation).map(({ kind, origin, text, state }) =>
    [kind, origin, text, state && `[${state}]`].filter(Boolean).join(' '),
  );
