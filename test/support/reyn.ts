import { onTestFinished, vi } from 'vitest';
import { recorded as restored } from '../../src/demo/turn';
import { ReynConnection } from '../../src/reyn/connection';
import { makeChat, outline } from './chat';

export const IDLE = { queue: [], queue_seq: 0, turn_active: false, pending_intervention_head: null };
export const YES_NO = [
  { id: 'yes', label: '[y]es', hotkey: 'y' },
  { id: 'no', label: '[n]o', hotkey: 'n' },
];

export const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);
export const never = () => new Promise(() => {});
export { restored };
export const exchange = (name) => [restored('user', `ask ${name}`), restored('agent', `reply ${name}`)];

const replyOf = ([status, body]) => ({
  status,
  contentType: 'application/json',
  body: Buffer.from(JSON.stringify(body)),
});

/** A Reyn server that says only what the test tells it to. */
export class Wire {
  url = 'http://reyn.invalid';
  streams = [];
  posts = [];
  /** Gives the `[status, body]` for a POST. */
  respond = () => [200, { status: 'ok' }];

  get last() {
    return this.streams.at(-1);
  }

  get bodies() {
    return this.posts.map(({ body }) => body);
  }

  async fetch({ path, body, signal }) {
    const post = { path, body, id: path.split('connection_id=')[1] };
    this.posts.push(post);
    const aborted = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    return replyOf(await Promise.race([this.respond(post), aborted]));
  }

  stream({ path, signal }, handlers) {
    return new Promise((resolve) => {
      const close = (reply) => resolve(reply && replyOf(reply));
      signal.addEventListener('abort', () => close());
      this.streams.push({ path, id: path.split('connection_id=')[1], signal, close, ...handlers });
    });
  }

  send(block, beside = {}) {
    this.last.onEvent(JSON.stringify({ ...beside, _reyn: block }));
  }

  snapshot(messages = [], state = {}, paging = {}) {
    this.send({ frame: 'messages', messages, ...paging });
    this.send({ frame: 'state', snapshot: { ...IDLE, ...state } });
  }

  /** Drops the stream, and greets the one that the client opens next. */
  async reconnect(...snapshot) {
    const { last } = this;
    last.close();
    while (this.last === last) await pass(100);
    this.snapshot(...snapshot);
  }

  state(delta) {
    this.send({ frame: 'state_delta', delta });
  }

  event(type, data = {}) {
    this.send({ frame: 'event', type, data: { chain_id: 'c', ...data } });
  }

  display(kind, text, meta = {}) {
    this.send({ frame: 'display', kind, text, meta });
  }

  start(text, chain_id = 'c') {
    this.event('user_submitted', { text, chain_id, msg_id: `m-${chain_id}` });
    this.event('turn_started', { kind: 'user', chain_id });
    this.state({ turn_active: true });
  }

  finish(reply, chain_id = 'c') {
    this.event('turn_completed', { chain_id });
    this.event('turn_settled', { chain_id });
    this.state({ turn_active: false });
    this.display('agent', reply, { chain_id });
  }

  ask(id, prompt, choices = [], intervention_kind = 'ask_user') {
    this.state({ pending_intervention_head: { id, prompt, choices } });
    this.display('intervention', prompt, { intervention_id: id, intervention_kind, prompt, choices });
  }
}

/** A real chat and connection on a `Wire`, under fake timers, with its first stream not yet greeted. */
export function connecting({ agent = 'default', ...options } = {}) {
  if (!vi.isFakeTimers()) vi.useFakeTimers();
  const wire = new Wire();
  const made = makeChat((context) => new ReynConnection(context, wire, agent), options);
  const { chat, conversation } = made;
  onTestFinished(async () => {
    await chat.dispose();
    vi.useRealTimers();
  });
  chat.connection.open();
  return {
    ...made,
    wire,
    lines: () => outline(conversation),
    queue: () => [...conversation.queue.values()].map(({ text, state }) => `${text} [${state}]`),
  };
}

export function connected({ history, state, paging, ...options } = {}) {
  const made = connecting(options);
  made.wire.snapshot(history, state, paging);
  return made;
}
