import { setImmediate as flush } from 'node:timers/promises';

/** Seeded choices, so that a seed always replays the same run. */
export function randomOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const upTo = (most) => Math.floor(next() * (most + 1));
  return { upTo, chance: (odds) => next() < odds, pick: (items) => items[upTo(items.length - 1)] };
}

/** Fake time for two machines, so that the client can sleep while the server goes on. */
export class Clock {
  now = 0;
  wakesAt = 0;
  #timers = [];

  onServer(delay, run) {
    return this.#add({ at: this.now + delay, run });
  }

  /** What is due while the client sleeps runs when it wakes. */
  onClient(delay, run) {
    return this.#add({ at: Math.max(this.now + delay, this.wakesAt), run, client: true });
  }

  /** Timers stand still during a sleep, while the date moves on. */
  sleep(duration) {
    this.wakesAt = this.now + duration;
    for (const timer of this.#timers) if (timer.client) timer.at += duration;
    this.#timers.sort((a, b) => b.at - a.at);
  }

  async advance(duration, afterClientStep) {
    const end = this.now + duration;
    await flush();
    while (this.#timers.at(-1)?.at <= end) {
      const { at, run, client, cleared } = this.#timers.pop();
      if (cleared) continue;
      this.now = at;
      run();
      if (!client) continue;
      await flush();
      afterClientStep();
    }
    this.now = end;
  }

  /** Gives the product this clock. Returns the function that gives the real one back. */
  install() {
    const real = { setTimeout, clearTimeout };
    const realNow = Date.now;
    Object.assign(globalThis, {
      setTimeout: (run, delay) => this.onClient(delay, run),
      clearTimeout: (timer) => timer && (timer.cleared = true),
    });
    Date.now = () => this.now;
    return () => {
      Object.assign(globalThis, real);
      Date.now = realNow;
    };
  }

  #add(timer) {
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return timer;
  }
}

/** Returns a scheduler whose delays vary but never reorder what is given to it. */
export function inOrder(clock, side) {
  const waiting = [];
  let last = 0;
  return (delay, run) => {
    last = Math.max(last, clock.now + delay);
    waiting.push(run);
    clock[side](last - clock.now, () => waiting.shift()());
  };
}
