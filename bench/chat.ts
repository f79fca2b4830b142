import { Chat } from '../src/chat/chat';

export function openChat(connect, saved) {
  const chat = new Chat({
    connect,
    dialogs: {},
    log: { info() {}, trace() {} },
    storage: { read: () => saved, write: async () => {} },
  });
  // Most servers have a token, which is then looked for in all that is shown or stored.
  chat.conversation.mask.add({ tokens: ['rT7x-token_of-the-usual-length-0123456789abc'] });
  chat.connection.open();
  return chat;
}

export const until = (chat, holds) =>
  new Promise((resolve) => {
    const check = () => holds(chat.conversation.status) && resolve(stop());
    const stop = chat.subscribe(({ type }) => type === 'panel' && check());
    check();
  });

export const appearance = () => ({ title: 'Benchmark', showMarkers: true, showFigures: true });

/** Begins a turn on a scripted session. `delta` streams its reply, and `end` finishes it as Reyn does. */
export function beginTurn({ lanes }, chain_id) {
  lanes.event('user_submitted', { chain_id, msg_id: chain_id, text: 'Go', seq: 1, meta: {} });
  lanes.event('turn_started', { kind: 'user', chain_id, seq: 2 });
  return {
    delta: (text) => lanes.event('agent_delta', { chain_id, round_index: 1, text }),
    end(text) {
      lanes.event('turn_completed', { chain_id });
      lanes.event('turn_settled', { chain_id });
      lanes.display('agent', text, { chain_id, prompt_tokens: 1000, completion_tokens: 2000 });
    },
  };
}
