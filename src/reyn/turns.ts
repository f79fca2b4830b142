import type { Conversation } from '../conversation/conversation';
import type { RowState } from '../conversation/rows';
import { Chain } from './chain';

/** Which turn each chain draws in, and when turns begin and end. */
export class Turns {
  readonly #chains = new Map<string, Chain>();
  /** The row of the turn that is running. */
  #running: string | undefined;
  #current: Chain | undefined;
  /** The last turn of the last snapshot, until a chain that we never saw start claims it. */
  #unclaimed: string | undefined;

  constructor(
    private readonly conversation: Conversation,
    private readonly newId: () => string,
  ) {}

  /** Where rows that name no chain go. */
  get runningTurn(): string | undefined {
    return this.#running;
  }

  knows(id: string): boolean {
    return this.#chains.has(id);
  }

  chain(id: string | undefined): Chain {
    const known = id === undefined ? this.#current : this.#chains.get(id);
    if (known) return known;
    const turn = this.#unclaimed ?? this.#running ?? this.#addTurn('', undefined, undefined);
    this.#unclaimed = undefined;
    return this.#register(id, turn, true);
  }

  /** The chain, for an event that shows it to be running. */
  active(id: string | undefined): Chain {
    const chain = this.chain(id);
    if (chain.phase === 'unseen') {
      chain.phase = 'running';
      this.#current = chain;
      this.#run(chain.turn);
    }
    return chain;
  }

  /** `beforeSnapshot` says that the snapshot was taken after this start, and may show its text. */
  started(
    id: string | undefined,
    text: string | undefined,
    origin: string | undefined,
    beforeSnapshot: boolean,
  ): void {
    if (id !== undefined && this.#chains.has(id)) return void this.active(id);
    const last = this.conversation.tree.get(this.#unclaimed);
    const isRestored =
      beforeSnapshot && last !== undefined && !last.first && (text === undefined || text === last.row.text);
    if (isRestored) return void this.active(id);

    if (this.#current?.completed && this.#current.phase !== 'ended') this.#end(this.#current, false);
    const host = beforeSnapshot ? undefined : this.#running;
    if (host !== undefined) {
      this.conversation.apply({
        type: 'row',
        row: { id: this.newId(), kind: 'message', text: text ?? '', origin },
        parent: host,
      });
      // It has no end of its own, and the reply carries the first chain's id.
      if (id !== undefined) this.#chains.set(id, new Chain(this.conversation, this.newId, host, false));
      return;
    }
    this.#closeUnobserved();
    const chain = this.#register(id, this.#addTurn(text ?? '', origin, 'running'), false);
    chain.phase = 'running';
    this.#running = chain.turn;
    this.#current = chain;
  }

  /** Returns whether history may know more about the turn than the stream showed. */
  ended(id: string | undefined, cancelled: boolean): boolean {
    const isStray =
      id !== undefined &&
      !this.#chains.has(id) &&
      (this.#unclaimed === undefined || this.#running === undefined);
    if (isStray) return false;
    const chain = this.chain(id);
    if (chain.phase === 'ended') return false;
    this.#end(chain, cancelled);
    return chain.mayLackRows;
  }

  failed(id: string, text: string): void {
    const chain = this.chain(id);
    chain.failed = true;
    chain.add({ kind: 'notice', level: 'error', text });
    if (chain.turn !== this.#running)
      this.conversation.apply({ type: 'update', id: chain.turn, patch: { state: 'failed' } });
  }

  /** History has been merged. `standingStill` says that the turn cannot have moved while we were away. */
  snapshot(busy: boolean, standingStill: boolean): void {
    const last = this.conversation.tree.lastTurn?.row;
    if (standingStill && last !== undefined && last.id === this.#running) return;
    const goesOn = busy && last !== undefined && (last.id === this.#running || last.state === undefined);
    if (!goesOn || last.id !== this.#running) this.#closeUnobserved();
    for (const [id, chain] of this.#chains) {
      if (chain.phase !== 'ended' && goesOn) {
        chain.phase = 'unseen';
        chain.resume(last.id);
      } else if (!this.conversation.tree.get(chain.turn)) {
        this.#chains.delete(id);
      } else {
        chain.phase = 'ended';
      }
    }
    this.#unclaimed = goesOn || last?.restored ? last.id : undefined;
    if (goesOn) this.#run(last.id);
    else this.#current = undefined;
  }

  reset(): void {
    this.#chains.clear();
    this.#running = this.#current = this.#unclaimed = undefined;
  }

  #end(chain: Chain, cancelled: boolean): void {
    const { conversation } = this;
    const stopped = cancelled || chain.phase === 'running' || conversation.status.stopping !== undefined;
    // The server answers some skill lines itself; those neither complete nor stop.
    const isSkillLine =
      !chain.hasRounds && conversation.tree.get(chain.turn)?.row.text.startsWith(':') === true;
    const otherwise = isSkillLine && !cancelled ? undefined : stopped ? 'cancelled' : 'unknown';
    const state = chain.failed ? 'failed' : chain.completed && !cancelled ? 'done' : otherwise;
    chain.phase = 'ended';
    if (chain.turn === this.#running) {
      for (const folded of this.#chains.values()) if (folded.turn === chain.turn) folded.phase = 'ended';
      this.#running = this.#unclaimed = undefined;
    }
    conversation.apply({
      type: 'end',
      id: chain.turn,
      state,
      unfinished: chain.gapped && state !== 'cancelled' ? 'unknown' : 'cancelled',
    });
    if (!isSkillLine) conversation.apply({ type: 'update', id: chain.turn, patch: { usage: chain.usage } });
    conversation.setStatus({ stopping: undefined, activity: undefined });
  }

  /** Ends the running turn when its end was not seen; history may have said how it went. */
  #closeUnobserved(): void {
    const turn = this.conversation.tree.get(this.#running);
    this.#running = undefined;
    if (!turn) return;
    const last = turn.children.findLast(
      ({ row }) => row.kind === 'tools' || (row.kind === 'reply' && row.text),
    )?.row;
    const answered = last?.kind === 'reply' && (last.restored === true || last.state === 'done');
    const state = turn.row.state === 'cancelled' ? 'cancelled' : answered ? undefined : 'unknown';
    this.conversation.apply({ type: 'end', id: turn.row.id, state, unfinished: state ?? 'unknown' });
  }

  #run(turn: string): void {
    if (this.#running !== turn) this.#closeUnobserved();
    this.#running = turn;
    this.conversation.apply({ type: 'update', id: turn, patch: { state: 'running' } });
  }

  #register(id: string | undefined, turn: string, gapped: boolean): Chain {
    const chain = new Chain(this.conversation, this.newId, turn, gapped);
    this.#chains.set(id ?? this.newId(), chain);
    if (id === undefined) this.#current = chain;
    return chain;
  }

  #addTurn(text: string, origin: string | undefined, state: RowState | undefined): string {
    const id = this.newId();
    this.conversation.apply({ type: 'row', row: { id, kind: 'turn', text, origin, state } });
    return id;
  }
}
