import { randomUUID } from 'node:crypto';
import type { ChatContext } from '../chat/connection';
import { isStuck } from '../conversation/queue';
import { asString } from '../json';
import { ECHO_TIMEOUT, type Link } from './link';
import { delivered, type Outcome, type Poster } from './poster';
import type { ServerQueue } from './queue';

/** Sends own messages in order, one POST at a time, and never a second time. */
export class Outbox {
  readonly #watches = new Map<string, NodeJS.Timeout>();
  #posting = false;

  constructor(
    private readonly context: ChatContext,
    private readonly link: Link,
    private readonly poster: Poster,
    private readonly queue: ServerQueue,
  ) {
    context.conversation.onFrame((frame) => {
      if (frame.type === 'dequeued') this.#unwatch(frame.id);
      else if (frame.type === 'queued' && frame.item.state === 'starting') this.#watch(frame.item.id);
    });
  }

  add(text: string): void {
    const { conversation } = this.context;
    const next = !conversation.status.busy && [...conversation.queue.values()].every(isStuck);
    conversation.apply({
      type: 'queued',
      item: { id: randomUUID(), text, own: true, state: 'waiting', next },
    });
    void this.pump();
  }

  async pump(): Promise<void> {
    const { conversation } = this.context;
    this.poster.checkClock();
    const item = [...conversation.queue.values()].find(({ state }) => state === 'waiting');
    if (this.#posting || !item || this.link.id === undefined || conversation.status.readOnly) return;
    const { id, text } = item;
    this.#posting = true;
    conversation.changeQueued(id, {
      state: 'sending',
      stream: this.link.id,
      twins: this.queue.inputs.started(text),
    });
    this.#record(
      id,
      await this.poster.post({ type: 'user_message', text, client_ref: id }, (late) =>
        this.#record(id, late),
      ),
    );
    this.#posting = false;
    await this.pump();
  }

  async cancel(id: string): Promise<void> {
    const item = this.context.conversation.queue.get(id);
    if (item?.state === 'waiting') {
      this.context.conversation.apply({ type: 'dequeued', id });
      this.context.giveBack(item.text);
    } else if (item?.serverId !== undefined) {
      this.queue.cancelling.add(item.serverId);
      delivered(await this.poster.post({ type: 'cancel_queued', msg_id: item.serverId }));
    }
  }

  dispose(): void {
    for (const id of this.#watches.keys()) this.#unwatch(id);
  }

  #record(id: string, outcome: Outcome): void {
    const { conversation } = this.context;
    const item = conversation.queue.get(id);
    // Its echo has already said more than any reply can.
    if (!item || item.serverId !== undefined) return;
    if (outcome.type === 'delivered') {
      this.queue.accepted(id, asString(outcome.body.msg_id));
      this.#watch(id);
    } else if (outcome.type === 'refused') {
      conversation.changeQueued(id, { state: 'refused', reason: outcome.reason, next: false });
    } else if (item.state === 'sending') {
      conversation.changeQueued(id, { state: 'unconfirmed', next: false });
    }
  }

  /** The server sends no keep-alive, so an accepted message with no echo is the sign of a dead stream. */
  #watch(id: string): void {
    const { conversation } = this.context;
    this.#unwatch(id);
    if (!conversation.queue.has(id) || this.link.disposed) return;
    const check = (): void => {
      this.#watches.delete(id);
      const state = conversation.queue.get(id)?.state;
      if (state !== 'sending' && state !== 'starting') return;
      conversation.changeQueued(id, { state: 'unconfirmed', next: false });
      if (!conversation.status.readOnly && this.link.id !== undefined)
        this.link.distrust('a message had no echo');
    };
    this.#watches.set(id, setTimeout(check, ECHO_TIMEOUT));
  }

  #unwatch(id: string): void {
    clearTimeout(this.#watches.get(id));
    this.#watches.delete(id);
  }
}
