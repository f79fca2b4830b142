import type { Conversation } from '../conversation/conversation';
import type { RowState } from '../conversation/rows';
import type { RowNode } from '../conversation/tree';
import { isAnswered } from '../conversation/turns';
import { Chain } from './chain';
import { UNRECORDED_ORIGIN } from './inputs';

export interface TurnStart {
  readonly chain: string | undefined;
  /** Absent when the message was not seen, or there was none. */
  readonly text: string | undefined;
  readonly origin: string | undefined;
  /** The snapshot was taken after this start, and may show its text. */
  readonly beforeSnapshot: boolean;
}

/** Which turn each chain draws in, and when turns begin and end. */
export class Turns {
  readonly #chains = new Map<string, Chain>();
  readonly #unended = new Set<Chain>();
  /** Those that a snapshot took for ended, until an event says otherwise. */
  readonly #abandoned = new WeakSet<Chain>();
  /** The row of the turn that is running. */
  #running: string | undefined;
  #current: Chain | undefined;
  #nameless: Chain | undefined;
  /** The last turn of the last snapshot, where chains that we never saw start go on. */
  #restored: string | undefined;
  /** A turn that may have no row ended since the last snapshot. */
  #missedTurn = false;

  constructor(
    private readonly conversation: Conversation,
    private readonly newId: () => string,
    /** Called when frames turn out to have been missed. */
    private readonly onGap: () => void,
  ) {}

  /** Where rows that name no chain go. */
  get runningTurn(): string | undefined {
    return this.#running;
  }

  knows(id: string): boolean {
    return this.#chains.has(id);
  }

  /** The chain for a display frame. */
  chain(id: string | undefined): Chain {
    if (id !== undefined && !this.knows(id) && this.#nameless) {
      // It may as well trail an earlier turn, so only an event gives the chain its name.
      this.#nameless.heard = false;
      return this.#nameless;
    }
    return this.#findOrJoin(id);
  }

  /** The chain, for an event that shows it to be running. */
  active(id: string | undefined): Chain {
    const chain = this.#find(id) ?? this.#join(id, this.#unfinishedTurn());
    this.#hear(chain);
    if (chain.phase === 'unseen') {
      // It outlasts the start of a later turn, so that input was folded into it.
      const later = this.#current;
      if (later?.phase === 'running' && !later.gapped) chain.resume(later.turn);
      chain.phase = 'running';
      this.#current = chain;
      this.#run(chain.turn);
    }
    return chain;
  }

  /** Returns whether the input got a row of its own, as it does unless history has shown it. */
  started({ chain: id, text, origin, beforeSnapshot }: TurnStart): boolean {
    if ((id !== undefined && this.knows(id)) || (beforeSnapshot && this.#isRestoredInput(text))) {
      this.active(id);
      return false;
    }
    // No event carries the text of input from outside; history does, except for a hook's.
    if (beforeSnapshot || (text === undefined && origin !== UNRECORDED_ORIGIN)) this.onGap();
    if (this.#current?.completed && this.#current.phase !== 'ended') this.#end(this.#current, false);

    // A snapshot's `turn_active` may be the work of this very start.
    const isHostSure = !beforeSnapshot || this.#current?.phase === 'running';
    if (this.#running !== undefined && isHostSure) {
      const row = { id: this.newId(), kind: 'message' as const, text: text ?? '', origin };
      this.conversation.apply({ type: 'row', row, parent: this.#running });
      // It has no end of its own, and the reply carries the first chain's id.
      if (id !== undefined) this.#register(id, this.#running, false);
      return true;
    }
    this.#closeUnobserved();
    this.#restored = undefined;
    this.#current = this.#register(id, this.#addTurn(text ?? '', origin, 'running'), false);
    this.#current.phase = 'running';
    this.#nameless = id === undefined ? this.#current : undefined;
    this.#running = this.#current.turn;
    // History may yet show a turn that this input was folded into, or another input in its place.
    if (beforeSnapshot || (this.#missedTurn && text === undefined)) this.#guess(this.#running);
    return true;
  }

  completed(id: string | undefined): void {
    const chain = this.#endable(id);
    if (chain) chain.completed = true;
  }

  ended(id: string | undefined, cancelled: boolean, origin: string | undefined): void {
    const chain = this.#endable(id);
    if (!chain || chain.phase === 'ended') return;
    this.#end(chain, cancelled);
    // The end repeats what a missed start said.
    if (origin !== undefined && !this.conversation.tree.get(chain.turn)?.row.text)
      this.conversation.apply({ type: 'update', id: chain.turn, patch: { origin } });
  }

  failed(id: string, text: string): void {
    const chain = this.chain(id);
    chain.failed = true;
    // An error can trail its turn by far, so one that names no known turn stands outside them all.
    if (!this.#owns(chain))
      return this.conversation.apply({
        type: 'row',
        row: { id: this.newId(), kind: 'notice', level: 'error', text },
      });
    chain.add({ kind: 'notice', level: 'error', text });
    if (chain.turn !== this.#running)
      this.conversation.apply({ type: 'update', id: chain.turn, patch: { state: 'failed' } });
  }

  /** History has been merged. `standingStill` says that the turn cannot have moved while we were away. */
  snapshot(busy: boolean, standingStill: boolean): void {
    this.#missedTurn = false;
    const last = this.conversation.tree.lastTurn?.row;
    const isSameTurn = last !== undefined && last.id === this.#running;
    if (busy && standingStill && isSameTurn) return;
    const goesOn = busy && last !== undefined && last.state === (isSameTurn ? 'running' : undefined);
    if (!goesOn || !isSameTurn) {
      this.#closeUnobserved();
      this.#nameless = undefined;
    }
    this.#restored = goesOn || last?.restored || isSameTurn ? last.id : undefined;
    for (const chain of this.#unended) {
      // STATE is read after history, so even an idle snapshot can be followed by the end of a chain.
      if (last && (goesOn || chain.heard || chain.turn === last.id)) {
        this.#resume(chain, last.id);
      } else {
        this.#retire(chain);
        this.#abandoned.add(chain);
      }
    }
    for (const [id, chain] of this.#chains) {
      chain.heard = false;
      if (!this.conversation.tree.get(chain.turn)) this.#chains.delete(id);
    }
    if (goesOn) this.#run(last.id);
    if (!goesOn || this.#current?.phase === 'ended') this.#current = undefined;
    if (busy) this.onGap();
  }

  reset(): void {
    this.#chains.clear();
    this.#unended.clear();
    this.#running = this.#current = this.#nameless = this.#restored = undefined;
  }

  #find(id: string | undefined): Chain | undefined {
    const chain = id === undefined ? this.#current : (this.#chains.get(id) ?? this.#name(id));
    return this.conversation.tree.get(chain?.turn) && chain;
  }

  #findOrJoin(id: string | undefined): Chain {
    return this.#find(id) ?? this.#join(id, this.#openTurn()?.row.id);
  }

  /** A hook's turn starts and settles under no chain id, but its work comes under a new one. */
  #name(id: string): Chain | undefined {
    const chain = this.#nameless;
    if (!chain) return undefined;
    this.#nameless = undefined;
    this.#chains.set(id, chain);
    if (chain.gapped) this.#guess(chain.turn);
    return chain;
  }

  #resume(chain: Chain, turn: string): void {
    if (chain.turn !== turn) this.#guess(turn);
    this.#unended.add(chain);
    chain.resume(turn);
  }

  #hear(chain: Chain): void {
    if (this.#abandoned.delete(chain))
      this.#resume(chain, this.conversation.tree.lastTurn?.row.id ?? chain.turn);
    if (!chain.heard) this.onGap();
    chain.heard = true;
  }

  /** An unknown chain can end only the turn that a snapshot left running. */
  #endable(id: string | undefined): Chain | undefined {
    const joins = this.#running !== undefined && this.#running === this.#restored;
    const chain = joins ? this.#findOrJoin(id) : this.#find(id);
    if (chain) this.#hear(chain);
    else this.onGap();
    this.#missedTurn ||= chain?.gapped ?? true;
    return chain;
  }

  #isRestoredInput(text: string | undefined): boolean {
    const turn = this.conversation.tree.get(this.#restored);
    return turn !== undefined && !turn.first && text === turn.row.text;
  }

  #openTurn(): RowNode | undefined {
    return this.conversation.tree.get(this.#restored ?? this.#running);
  }

  /** A turn starts a moment before history has its message, so history's last turn may be the one before. */
  #unfinishedTurn(): string | undefined {
    const turn = this.#openTurn();
    if (!turn || isAnswered(turn) || turn.row.state === 'cancelled') return undefined;
    // A turn that we watched start has a chain that we know.
    const isTaken = turn.row.id === this.#restored && !turn.row.restored;
    return isTaken ? undefined : turn.row.id;
  }

  #end(chain: Chain, cancelled: boolean): void {
    const { conversation } = this;
    // The server answers some skill lines itself; those neither complete nor stop.
    const isSkillLine =
      !chain.hasRounds && conversation.tree.get(chain.turn)?.row.text.startsWith(':') === true;
    const state = cancelled ? 'cancelled' : this.#outcome(chain, isSkillLine);
    this.#retire(chain);
    if (chain.turn === this.#running) {
      for (const other of this.#unended) if (other.turn === chain.turn) this.#retire(other);
      this.#running = this.#restored = undefined;
    }
    const unfinished = chain.gapped && state !== 'cancelled' ? 'unknown' : 'cancelled';
    conversation.apply({ type: 'end', id: chain.turn, state, unfinished });
    if (!isSkillLine) conversation.apply({ type: 'update', id: chain.turn, patch: { usage: chain.usage } });
    conversation.setStatus({ stopping: undefined, activity: undefined });
  }

  /** A cancel shows only as an end with no `turn_completed`, which a gap can also explain. */
  #outcome(chain: Chain, isSkillLine: boolean): RowState | undefined {
    if (chain.failed) return this.#owns(chain) ? 'failed' : undefined;
    if (chain.completed) return 'done';
    if (isSkillLine || !this.#owns(chain)) return undefined;
    const stopped = chain.phase === 'running' || this.conversation.status.stopping !== undefined;
    return stopped ? 'cancelled' : 'unknown';
  }

  /** Whether a chain's failure is its turn's. After a gap, a turn that has its answer is an earlier one. */
  #owns({ gapped, heard, turn }: Chain): boolean {
    const node = this.conversation.tree.get(turn);
    return !gapped || (heard && node !== undefined && !isAnswered(node));
  }

  #retire(chain: Chain): void {
    chain.phase = 'ended';
    this.#unended.delete(chain);
  }

  /** Ends the running turn when its end was not seen; history may have said how it went. */
  #closeUnobserved(): void {
    const turn = this.conversation.tree.get(this.#running);
    this.#running = undefined;
    if (!turn) return;
    const unsure = isAnswered(turn) ? undefined : 'unknown';
    const state = turn.row.state === 'cancelled' ? 'cancelled' : unsure;
    this.conversation.apply({ type: 'end', id: turn.row.id, state, unfinished: state ?? 'unknown' });
  }

  #run(turn: string): void {
    if (this.#running !== turn) this.#closeUnobserved();
    this.#running = turn;
    this.conversation.apply({ type: 'update', id: turn, patch: { state: 'running' } });
  }

  /** Takes up a chain whose start we never saw, in `turn` or else in one with no input. */
  #join(id: string | undefined, turn: string | undefined): Chain {
    if (turn === undefined) {
      this.#restored = undefined;
      this.onGap();
    }
    const chain = this.#register(id, turn ?? this.#addTurn('', undefined, undefined), true);
    this.#guess(chain.turn);
    return chain;
  }

  #guess(turn: string): void {
    this.conversation.apply({ type: 'update', id: turn, patch: { guessed: true } });
  }

  #register(id: string | undefined, turn: string, gapped: boolean): Chain {
    const chain = new Chain(this.conversation, this.newId, turn, gapped);
    this.#chains.set(id ?? this.newId(), chain);
    this.#unended.add(chain);
    if (id === undefined) this.#current = chain;
    return chain;
  }

  #addTurn(text: string, origin: string | undefined, state: RowState | undefined): string {
    const id = this.newId();
    this.conversation.apply({ type: 'row', row: { id, kind: 'turn', text, origin, state } });
    return id;
  }
}
