import { t } from '@vscode/l10n';
import type { ChatContext } from '../chat/connection';
import type { Queued } from '../conversation/queue';
import { isInput } from '../conversation/rows';
import { asList, asNumber, asObject, asString, asText, type JsonObject } from '../json';
import { sameInput } from './wire';

interface Submission {
  readonly serverId: string;
  readonly text: string;
}

/** The server's queue, and which of its messages are ours. */
export class ServerQueue {
  /** Messages that this client asked to cancel, by the server's id. */
  readonly cancelling = new Set<string>();
  readonly #byChain = new Map<string, Submission>();
  readonly #gone = new Set<string>();
  /** Only a snapshot's sequence number is safe; a delta's runs ahead of the events. */
  #baseline = 0;

  constructor(private readonly context: ChatContext) {}

  isBeforeSnapshot(data: JsonObject): boolean {
    return (asNumber(data.seq) ?? Infinity) <= this.#baseline;
  }

  submitted(data: JsonObject): void {
    this.#list(data, !this.isBeforeSnapshot(data));
  }

  /** STATE is read when it is sent, so it is never behind the events before it. */
  listed(queue: unknown): void {
    const entries = asList(queue).map(asObject);
    for (const entry of entries) this.#list(entry, true);
    const listed = new Set(entries.map((entry) => asText(entry.msg_id)));
    for (const item of this.#items()) {
      if (item.state !== 'queued' || listed.has(item.serverId ?? '')) continue;
      if (item.own) this.context.conversation.changeQueued(item.id, { state: 'starting', next: true });
      else this.#remove(item);
    }
  }

  /** Settles what became of our messages while we were away. */
  snapshot(state: JsonObject): void {
    this.#baseline = asNumber(state.queue_seq) ?? 0;
    this.listed(state.queue);
    const listed = new Set(asList(state.queue).map((entry) => asObject(entry).msg_id));
    const accounted: Queued[] = [];
    for (const item of this.#items()) {
      if (!item.own || item.state === 'waiting' || item.state === 'refused' || listed.has(item.serverId))
        continue;
      const earlier = accounted.filter(({ text }) => text === item.text).length;
      if (this.twinsOf(item.text) - earlier > (item.twins ?? 0)) accounted.push(item);
      else if (item.state !== 'sending')
        this.context.conversation.changeQueued(item.id, { state: 'lost', next: false });
    }
    for (const item of accounted) this.#remove(item);
    for (const item of accounted) this.#countTwin(item.text);
  }

  /** The reply to our POST names the message. Its echo may have come already, or not at all. */
  accepted(id: string, serverId: string | undefined): void {
    const { conversation } = this.context;
    const item = conversation.queue.get(id);
    if (!item || item.serverId !== undefined) return;
    const echo = serverId === undefined ? undefined : this.#find(serverId);
    if (echo && !echo.own) this.#remove(echo);
    if (serverId !== undefined && this.#gone.has(serverId)) this.#remove(item);
    else conversation.changeQueued(id, { serverId, state: echo ? 'queued' : 'sending', reason: undefined });
  }

  textOf(chain: string | undefined): string | undefined {
    return this.#byChain.get(chain ?? '')?.text;
  }

  started(chain: string | undefined): void {
    const submission = this.#byChain.get(chain ?? '');
    this.#byChain.delete(chain ?? '');
    if (submission) {
      this.#gone.add(submission.serverId);
      const item = this.#find(submission.serverId);
      if (item) this.#remove(item);
      this.#countTwin(submission.text);
    }
    for (const item of this.#items()) {
      if (item.next && item.state !== 'starting')
        this.context.conversation.changeQueued(item.id, { next: false });
    }
  }

  cancelled(serverId: string): void {
    const item = this.#find(serverId);
    const text = item?.text ?? [...this.#byChain.values()].find((each) => each.serverId === serverId)?.text;
    const askedHere = this.cancelling.delete(serverId);
    this.#gone.add(serverId);
    if (item?.own && !askedHere) {
      this.context.conversation.changeQueued(item.id, {
        state: 'refused',
        next: false,
        reason: t('It was cancelled from another client.'),
      });
      return;
    }
    if (item) this.#remove(item);
    if (askedHere && text !== undefined) this.context.giveBack(text);
  }

  twinsOf(text: string): number {
    let count = 0;
    for (let node = this.context.conversation.tree.root.first; node; node = node.first ?? node.afterSubtree) {
      if (isInput(node.row) && sameInput(text, node.row.text)) count++;
    }
    return count;
  }

  /** An equal message that is not theirs has entered the transcript. */
  #countTwin(text: string): void {
    for (const item of this.#items()) {
      if (item.own && item.text === text)
        this.context.conversation.changeQueued(item.id, { twins: (item.twins ?? 0) + 1 });
    }
  }

  #list(entry: JsonObject, isQueued: boolean): void {
    const serverId = asText(entry.msg_id);
    const text = asText(entry.text);
    if (this.#gone.has(serverId)) return;
    this.#byChain.set(asText(entry.chain_id), { serverId, text });
    const item = this.#find(serverId) ?? this.#own(asObject(entry.meta), text);
    const { conversation } = this.context;
    if (item) conversation.changeQueued(item.id, { serverId, state: 'queued', reason: undefined });
    else if (isQueued)
      conversation.apply({
        type: 'queued',
        item: { id: `server:${serverId}`, serverId, text, own: false, state: 'queued' },
      });
  }

  /** Our send that an echo stands for. Text only chooses among sends that the ids say are ours. */
  #own(meta: JsonObject, text: string): Queued | undefined {
    const unnamed = this.#items().filter(
      (item) => item.own && item.serverId === undefined && item.stream !== undefined,
    );
    const ref = asString(meta.client_ref);
    if (ref !== undefined) return unnamed.find(({ id }) => id === ref);
    const sent = unnamed.filter(
      ({ stream, state }) => stream === meta.auth_connection_id && state !== 'refused',
    );
    return (
      sent.findLast((item) => item.text.trim() === text.trim()) ??
      sent.find(({ state }) => state === 'sending')
    );
  }

  #find(serverId: string): Queued | undefined {
    return this.#items().find((item) => item.serverId === serverId);
  }

  #items(): Queued[] {
    return [...this.context.conversation.queue.values()];
  }

  #remove({ id }: Queued): void {
    this.context.conversation.apply({ type: 'dequeued', id });
  }
}
