import { Presenter } from '../../src/chat/presenter';
import { makeChat } from './chat';

/** A chat with no server, and a presenter whose messages go to `post` and are kept in `posts`. */
export function present(post = () => {}) {
  const { chat, conversation } = makeChat(() => ({ commands: [], dispose() {} }));
  const posts = [];
  const page = {
    appearance: () => ({ title: 'Test', showMarkers: true, showFigures: true }),
    post(message) {
      posts.push(JSON.parse(JSON.stringify(message)));
      post(posts.at(-1));
    },
  };
  const add = (id, kind, text, more = {}, parent) =>
    conversation.apply({ type: 'row', row: { id, kind, text, ...more }, parent });
  return { chat, conversation, posts, add, presenter: new Presenter('key', chat, page) };
}
