import { t } from '@vscode/l10n';
import type { ChatContext } from '../chat/connection';
import type { Queued } from '../conversation/queue';
import { asList, asNumber, asObject, asString, asText, type JsonObject } from '../json';
import { InputCounts, inputKey } from './inputs';

interface Submission {
  readonly serverId: string;
  readonly text: string;
  /** A snapshot has not listed it, so it has left the queue and may have run long since. */
  unlisted?: boolean;
}

const mayHaveArrived = ({ own, state }: Queued): boolean => own && state !== 'waiting' && state !== 'refused';

/** The server's queue, and which of its messages are ours. */
export class ServerQueue {
  /** Messages that this client asked to cancel, by the server's id. */
  readonly cancelling = new Set<string>();
  readonly inputs = new InputCounts();
  readonly #byChain = new Map<string, Submission>();
  /** How each message that is no longer queued left, by the server's id. */
  readonly #gone = new Map<string, 'started' | 'cancelled'>();
  /** The server's ids that an echo has given to a message of ours. */
  readonly #claimed = new Set<string>();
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
    for (const [chain, submission] of this.#byChain) {
      if (submission.unlisted) this.#byChain.delete(chain);
      submission.unlisted = true;
    }
    this.listed(state.queue);
    const listed = new Set(asList(state.queue).map((entry) => asObject(entry).msg_id));
    for (const { id } of this.#items()) {
      const item = this.context.conversation.queue.get(id);
      if (!item || !mayHaveArrived(item) || listed.has(item.serverId)) continue;
      if (this.inputs.of(item.text) > (item.twins ?? 0)) {
        this.#remove(item);
        this.#countTwin(item.text);
      } else if (item.state !== 'sending') {
        this.context.conversation.changeQueued(id, { state: 'lost', next: false });
      }
    }
  }

  /** The reply to our POST names the message. Its echo may have come already, or not at all. */
  accepted(id: string, serverId: string | undefined): void {
    const { conversation } = this.context;
    const item = conversation.queue.get(id);
    if (!item || item.serverId !== undefined) return;
    // An equal message took its echo, so this one now stands for that one.
    if (this.#claimed.has(serverId ?? '')) return;
    const echo = serverId === undefined ? undefined : this.#find(serverId);
    const isListed = [...this.#byChain.values()].some((each) => each.serverId === serverId && !each.unlisted);
    if (echo && !echo.own) this.#remove(echo);
    const gone = this.#gone.get(serverId ?? '');
    if (gone === 'started') this.#remove(item);
    else if (gone === 'cancelled') this.#cancelledElsewhere(item);
    else
      conversation.changeQueued(id, { serverId, state: isListed ? 'queued' : 'sending', reason: undefined });
  }

  textOf(chain: string | undefined): string | undefined {
    return this.#byChain.get(chain ?? '')?.text;
  }

  /** Whether the chain's message is known to be still ahead of its turn. */
  awaitsTurn(chain: string): boolean {
    const submission = this.#byChain.get(chain);
    return submission !== undefined && !submission.unlisted;
  }

  /** `isNew` is false when history has already shown the message. */
  started(chain: string | undefined, isNew: boolean): void {
    const submission = this.#byChain.get(chain ?? '');
    this.#byChain.delete(chain ?? '');
    if (submission) {
      this.#gone.set(submission.serverId, 'started');
      const item = this.#find(submission.serverId);
      if (item) this.#remove(item);
      if (isNew) this.inputs.add(submission.text);
      if (isNew) this.#countTwin(submission.text);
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
    this.#gone.set(serverId, 'cancelled');
    for (const [chain, each] of this.#byChain) if (each.serverId === serverId) this.#byChain.delete(chain);
    if (item?.own && !askedHere) return this.#cancelledElsewhere(item);
    if (item) this.#remove(item);
    if (askedHere && text !== undefined) this.context.giveBack(text);
  }

  #cancelledElsewhere({ id }: Queued): void {
    const reason = t('It was cancelled from another client.');
    this.context.conversation.changeQueued(id, { state: 'refused', next: false, reason });
  }

  /** An equal message that is not theirs has entered the transcript. */
  #countTwin(text: string): void {
    for (const item of this.#items()) {
      if (item.own && inputKey(item.text) === inputKey(text))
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
    if (item?.own) this.#claimed.add(serverId);
    if (item) conversation.changeQueued(item.id, { serverId, state: 'queued', reason: undefined });
    else if (isQueued && !this.#mayBeOurs(entry))
      conversation.apply({
        type: 'queued',
        item: { id: `server:${serverId}`, serverId, text, own: false, state: 'queued' },
      });
  }

  /** An entry that names no sender stays out of sight until an id settles whose it is. */
  #mayBeOurs(entry: JsonObject): boolean {
    const text = asText(entry.text).trim();
    const isTwin = (item: Queued): boolean =>
      item.state === 'sending' && item.serverId === undefined && item.text.trim() === text;
    return asObject(entry.meta).auth_connection_id === undefined && this.#items().some(isTwin);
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
