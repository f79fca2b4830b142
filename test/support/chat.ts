import { vi } from 'vitest';
import { Chat } from '../../src/chat/chat';

/** A chat on `connect(context)`, with dialogs that agree and storage that outlives it. */
export function makeChat(connect, { dialogs = {}, stored = { value: undefined } } = {}) {
  const logged = [];
  const spies = {
    pick: vi.fn(async (_title, items) => items[0]?.value),
    ask: vi.fn(async () => undefined),
    confirm: vi.fn(async () => true),
    copy: vi.fn(async () => {}),
    show: vi.fn(async () => {}),
    switchAgent: vi.fn(async () => {}),
    disconnect: vi.fn(async () => {}),
    exportConversation: vi.fn(async () => {}),
    ...dialogs,
  };
  const chat = new Chat({
    connect,
    dialogs: spies,
    log: { info: (text) => logged.push(text), trace: (text) => logged.push(text()) },
    storage: {
      read: () => stored.value,
      write: async (saved) => void (stored.value = JSON.parse(JSON.stringify(saved))),
    },
  });
  return { chat, conversation: chat.conversation, dialogs: spies, logged, stored };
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
