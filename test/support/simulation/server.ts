import { IDLE } from '../reyn';
import { inOrder } from './clock';
import { playTurn } from './turn';

const LIVENESS = 60_000;
const GRACE = 20_000;
const OK = [200, { status: 'ok' }];
const CHOICES = [{ id: 'yes', label: '[y]es', hotkey: 'y' }];

/** A Reyn server's behaviour, oddities included, and the truth about what it did. */
export class Server {
  token = 'token';
  up = true;
  history = [];
  truth = [];
  turns = 0;
  /** The turn of each reasoning and error, which history never holds. */
  asides = new Map();
  /** Every prompt raised, by id. */
  prompts = new Map();
  queue = [];
  seq = 0;
  active = false;
  cancellable = false;
  pending;
  /** The prompt that waits behind the pending one. */
  #waiting;
  turn;
  /** The connections that can answer; the first is the driver. */
  attached = [];
  #subscribers = new Set();
  #ids = 0;
  #broadcasts = 0;
  #step;
  #displayLane;
  #lastAttended = 0;

  /**
   * `slowness` widens the moments in which history, STATE and the events disagree. `pageSize` is the
   * least number of entries in a page of history, and `pairs` the odds that prompts come two at once.
   */
  constructor(clock, random, { slowness, pageSize = Infinity, pairs = 0 }) {
    Object.assign(this, { clock, random, slowness, pageSize, pairs });
    this.later = random.chance(0.3);
    this.streams = random.chance(0.85);
    this.#displayLane = inOrder(clock, 'onServer');
    this.#sweep();
  }

  newId() {
    return `n${++this.#ids}x`;
  }

  connect(id, { write, close }) {
    const subscriber = { write, close, lane: inOrder(this.clock, 'onServer'), sent: {}, inMain: true };
    this.#subscribers.add(subscriber);
    this.attach(id);
    this.#greet(subscriber);
    return () => {
      this.#subscribers.delete(subscriber);
      this.detach(id);
    };
  }

  attach(id) {
    this.attached.push({ id, heard: this.clock.now });
  }

  detach(id) {
    this.attached = this.attached.filter((each) => each.id !== id);
  }

  seize(id) {
    const connection = this.attached.find((each) => each.id === id);
    if (!connection) return [409, { seized: false, error: 'seize refused' }];
    this.detach(id);
    this.attached.unshift(connection);
    return [200, { seized: true }];
  }

  post(id, body) {
    for (const each of this.attached) if (each.id === id) each.heard = this.clock.now;
    if (body.type === 'user_message') return this.#submit(id, body);
    if (body.type === 'TOOL_CALL_RESULT') return this.#answer(id, body);
    if (body.type === 'load_older_backlog_request')
      return [200, { status: 'ok', _reyn: this.#page(Number(body.before_root_id)) }];
    if (body.type === 'session_switch_request') return this.#switch(body.session_id);
    if (body.type === 'cancel_inflight' && this.cancellable) this.#resume(() => this.turn.throw());
    if (body.type === 'cancel_queued' && this.queue.some(({ msg_id }) => msg_id === body.msg_id)) {
      this.queue = this.queue.filter(({ msg_id }) => msg_id !== body.msg_id);
      this.event('inbox_cancel', { msg_id: body.msg_id, seq: ++this.seq });
    }
    return OK;
  }

  /** Starts a turn that no operator asked for. */
  wake(message) {
    if (!this.up || this.turn) return;
    this.turn = playTurn(this, message);
    this.#resume();
  }

  /** Keeps the history, and loses all else. */
  restart(downtime) {
    if (this.#step) this.#step.cleared = true;
    for (const { close } of this.#subscribers) close();
    this.#subscribers.clear();
    Object.assign(this, { up: false, queue: [], attached: [], seq: 0, active: false, cancellable: false });
    this.turn = this.pending = this.#waiting = undefined;
    this.token = this.newId();
    this.clock.onServer(downtime, () => (this.up = true));
  }

  event(type, data) {
    this.#broadcast({ frame: 'event', type, data });
  }

  display(kind, text, meta) {
    const { token } = this;
    this.#displayLane(this.random.pick([0, 3, 80]), () => {
      if (token === this.token) this.#broadcast({ frame: 'display', kind, text, meta });
    });
  }

  record(entry, kind, text, meta = {}) {
    entry.optional = false;
    this.history.push({ kind, text, meta: { _restored: true, ...meta } });
  }

  /** History is read at once and STATE a moment later, as each is when it is sent. */
  #greet(subscriber) {
    const { write, lane } = subscriber;
    write(this.#page(this.history.length));
    lane(this.random.upTo(3 * this.slowness), () =>
      write({ frame: 'state', snapshot: (subscriber.sent = this.#state()) }),
    );
  }

  /** The entries before `end`, back to the start of a turn. */
  #page(end) {
    const isStart = ({ kind }, at) => kind === 'user' && at <= end - this.pageSize;
    const start = Math.max(0, this.history.findLastIndex(isStart));
    const paging = this.pageSize < Infinity && { has_more: start > 0, next_cursor: String(start) };
    return { frame: 'messages', messages: this.history.slice(start, end), ...paging };
  }

  /** Moves every stream. The other session is empty, and all input still goes to main. */
  #switch(session_id) {
    for (const subscriber of this.#subscribers) {
      subscriber.lane(0, () => {
        const { write } = subscriber;
        subscriber.inMain = session_id === 'main';
        write({ frame: 'event', type: 'session_attached', data: { agent: 'default', session_id } });
        write(subscriber.inMain ? this.#page(this.history.length) : { frame: 'messages', messages: [] });
        write({ frame: 'state', snapshot: (subscriber.sent = subscriber.inMain ? this.#state() : IDLE) });
        subscriber.epoch = this.#broadcasts;
      });
    }
    return [200, { status: 'ok', switched: true }];
  }

  #broadcast(block) {
    const serial = this.#broadcasts++;
    for (const subscriber of this.#subscribers) {
      subscriber.lane(this.random.upTo(2), () => {
        if (!subscriber.inMain || serial < subscriber.epoch) return;
        const state = this.#state();
        const changed = Object.entries(state).filter(
          ([key, value]) => JSON.stringify(value) !== JSON.stringify(subscriber.sent[key]),
        );
        subscriber.sent = state;
        subscriber.write(block);
        if (changed.length > 0)
          subscriber.write({ frame: 'state_delta', delta: Object.fromEntries(changed) });
      });
    }
  }

  #state() {
    return {
      queue: [...this.queue],
      queue_seq: this.seq,
      turn_active: this.active,
      pending_intervention_head: this.pending ?? null,
    };
  }

  #submit(id, { text, client_ref }) {
    const meta = { auth_connection_id: id, ...(this.later && { client_ref }) };
    const message = { msg_id: this.newId(), chain_id: this.newId(), text, meta };
    this.queue.push(message);
    this.event('user_submitted', { ...message, seq: ++this.seq });
    this.#startNext();
    return [200, { status: 'ok', msg_id: message.msg_id }];
  }

  #startNext() {
    if (this.turn || this.queue.length === 0) return;
    this.turn = playTurn(this, this.queue.shift());
    this.#resume();
  }

  #resume(move = () => this.turn.next()) {
    if (this.#step) this.#step.cleared = true;
    this.pending = this.#waiting = undefined;
    const { value, done } = move();
    if (done) {
      this.turn = undefined;
      this.#startNext();
    } else if (value === 'prompt') {
      this.#ask();
    } else {
      this.#step = this.clock.onServer(value, () => this.#resume());
    }
  }

  #ask() {
    if (this.attached.length === 0) return this.#resume();
    this.#announce(this.#newPrompt());
    if (this.pairs === 0 || !this.random.chance(this.pairs)) return;
    const { id, prompt, choices } = (this.#waiting = this.#newPrompt());
    this.display('status', prompt, { intervention_id: id, prompt, choices });
  }

  #newPrompt() {
    const id = this.newId();
    const choices = this.random.chance(0.5) ? CHOICES : [];
    this.prompts.set(id, { id, prompt: `May I, ${id}?`, choices });
    return this.prompts.get(id);
  }

  #announce(pending) {
    const { id, prompt, choices } = (this.pending = pending);
    this.#waiting = undefined;
    this.display('intervention', prompt, { intervention_id: id, prompt, choices });
  }

  #answer(id, { toolCallId, choiceId, text }) {
    const { pending } = this;
    if (this.attached[0]?.id !== id) return [409, { answered: false, error: 'not the active driver' }];
    if (pending?.id !== toolCallId)
      return [409, { answered: false, reason: 'no matching pending intervention' }];
    const label = choiceId ? '[y]es' : text;
    const meta = { intervention_id: toolCallId, prompt: pending.prompt, _answer_label: label };
    this.prompts.set(toolCallId, { ...pending, answer: choiceId ? 'Yes' : text });
    this.record({}, 'intervention_resolved', pending.prompt, meta);
    this.event('user_answered_intervention', {
      intervention_id: toolCallId,
      choice_id: choiceId,
      answer_text: text,
    });
    if (this.#waiting) this.#announce(this.#waiting);
    else this.#resume(() => this.turn.next(true));
    return [200, { answered: true }];
  }

  #sweep() {
    const { now } = this.clock;
    this.attached = this.attached.filter(({ heard }) => now - heard < LIVENESS);
    if (this.attached.length > 0) this.#lastAttended = now;
    else if (this.pending && now - this.#lastAttended >= GRACE) this.#resume();
    this.clock.onServer(5_000, () => this.#sweep());
  }
}
