import { eventReader } from '../../../src/net/eventStream';
import { NetError } from '../../../src/net/http';
import { inOrder } from './clock';

const replyOf = ([status, body]) => ({
  status,
  contentType: 'application/json',
  body: Buffer.from(JSON.stringify(body)),
});
const UNAUTHORIZED = [401, { error: 'authentication required' }];

/** The `Http` between the client and a simulated server, with the faults of a real network. */
export class Network {
  url = 'http://simulated.invalid';
  token = 'token';
  /** The odds that a POST meets a fault. */
  faultRate = 0;
  /** Until then, heartbeats vanish on the way. */
  heartbeatsLostUntil = 0;
  sockets = new Set();
  /** The body of every POST that the client made, and of each that reached the server. */
  posted = [];
  arrived = [];

  constructor(clock, random, server) {
    Object.assign(this, { clock, random, server });
  }

  fetch({ path, body, signal }) {
    const { clock, random, server, token } = this;
    const faults = ['refused', 'requestLost', 'replyLost', 'replyLate', 'requestLate', 'reset'];
    let fault = random.chance(this.faultRate) && random.pick(faults);
    if (body.type === 'heartbeat' && clock.now < this.heartbeatsLostUntil) fault = 'requestLost';
    this.posted.push(body);
    return new Promise((resolve, reject) => {
      const fail = (sent) => clock.onClient(1, () => reject(new NetError('broken', sent)));
      signal.addEventListener('abort', () => reject(new NetError('aborted', true)));
      if (fault === 'requestLost') return;
      clock.onServer(fault === 'requestLate' ? random.upTo(14_000) : random.upTo(10), () => {
        if (fault === 'refused' || !server.up) return fail(false);
        const id = path.split('=')[1];
        const act = () => (path.includes('/seize') ? server.seize(id) : server.post(id, body));
        const reply = token === server.token ? act() : UNAUTHORIZED;
        if (reply !== UNAUTHORIZED) this.arrived.push(body);
        if (fault === 'reset') fail(true);
        else if (fault !== 'replyLost')
          clock.onClient(random.upTo(fault === 'replyLate' ? 20_000 : 30), () => resolve(replyOf(reply)));
      });
    });
  }

  stream({ path, signal }, handlers) {
    const { clock, random, server, token } = this;
    return new Promise((resolve, reject) => {
      const socket = new Socket(this, handlers, resolve);
      this.sockets.add(socket);
      signal.addEventListener('abort', () => socket.close());
      clock.onServer(random.pick([1, 10, 200]), () => {
        if (socket.closed) return;
        if (server.up && token === server.token) return socket.accept(path.split('=')[1]);
        const { up } = server;
        this.sockets.delete(socket);
        clock.onClient(1, () =>
          up ? resolve(replyOf(UNAUTHORIZED)) : reject(new NetError('refused', false)),
        );
      });
    });
  }
}

class Socket {
  closed = false;
  /** Half-open: nothing passes, and neither end is told. */
  silent = false;
  /** The stream breaks after this many more bytes. */
  bytesLeft = Infinity;
  #decoder = new TextDecoder();
  #leave;

  constructor(network, handlers, onClose) {
    Object.assign(this, { network, onClose, feed: eventReader(handlers) });
    this.wire = inOrder(network.clock, 'onClient');
  }

  accept(id) {
    const { server, random } = this.network;
    this.#leave = server.connect(id, {
      write: (block) => {
        const bytes = Buffer.from(`event: X\ndata: ${JSON.stringify({ _reyn: block })}\n\n`);
        this.wire(random.pick([1, 1, 15, 120]), () => this.#receive(bytes));
      },
      close: () => this.wire(1, () => this.silent || this.close()),
    });
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    this.network.sockets.delete(this);
    if (!this.silent) this.network.clock.onServer(this.network.random.upTo(50), () => this.#leave?.());
    this.onClose(undefined);
  }

  #receive(whole) {
    if (this.closed || this.silent) return;
    const bytes = whole.subarray(0, Math.min(whole.length, this.bytesLeft));
    const at = this.network.random.upTo(bytes.length);
    for (const piece of [bytes.subarray(0, at), bytes.subarray(at)])
      this.feed(this.#decoder.decode(piece, { stream: true }));
    this.bytesLeft -= bytes.length;
    if (this.bytesLeft <= 0) this.close();
  }
}
