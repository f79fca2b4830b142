import type { Conversation } from '../conversation/conversation';
import type { Row, RowPatch, RowState, Usage } from '../conversation/rows';
import { asNumber, asString, asText, type JsonObject } from '../json';
import { Calls, readCall, type CallReport } from './calls';
import { Rounds, type Round } from './rounds';
import { recentReplies } from './told';
import { callFacts, editedLine, resultState } from './tools';
import type { Lane } from './wire';

/** The rows of one `chain_id`: Reyn's name for a turn. */
export class Chain {
  /** `unseen`: nothing since the last snapshot has shown it to be running. */
  phase: 'running' | 'unseen' | 'ended' = 'unseen';
  completed = false;
  failed = false;
  /** An event of it has come since the last snapshot, so it is not just the display lane's tail. */
  heard: boolean;
  readonly #rounds = new Rounds();
  readonly #calls = new Calls();
  #joinsMidRound: boolean;
  #heldReasoning: string | undefined;

  constructor(
    private readonly conversation: Conversation,
    private readonly newId: () => string,
    public turn: string,
    /** Some of its frames may have been missed. */
    public gapped: boolean,
  ) {
    this.#joinsMidRound = gapped;
    this.heard = !gapped;
  }

  /** The sum over its model calls, or `null` when one of them is not known. */
  get usage(): Usage | null {
    const { list } = this.#rounds;
    const known = list.flatMap(({ usage }) => usage ?? []);
    if (this.gapped || !this.completed || known.length === 0 || known.length < list.length) return null;
    return known.reduce((sum, each) => ({ input: sum.input + each.input, output: sum.output + each.output }));
  }

  get hasRounds(): boolean {
    return this.#rounds.list.length > 0;
  }

  add(row: Omit<Row, 'id'>, before?: string): void {
    this.conversation.apply({ type: 'row', row: { id: this.newId(), ...row }, parent: this.turn, before });
  }

  delta(text: string, index: number): void {
    const round = this.#rounds.forDelta(index) ?? this.#openRound(index);
    if (round.settled) return;
    if (!round.streamed || this.#joinsMidRound) {
      this.#update(round.id, {
        state: this.#runs ? 'running' : undefined,
        partial: this.#joinsMidRound,
      });
      round.streamed = true;
      this.#joinsMidRound = false;
    }
    this.conversation.apply({ type: 'text', id: round.id, delta: text });
  }

  reasoning(text: string): void {
    // The reply that follows will tell whether this is the right turn.
    if (!this.heard) return void (this.#heldReasoning = text);
    this.#addReasoning(text);
  }

  /** A round's whole text replaces its deltas. */
  settle(text: string, meta: JsonObject): void {
    const index = asNumber(meta.round_index);
    const callId = asString(meta.call_id);
    const continues = (round: Round): boolean => text.startsWith(this.#row(round.id)?.text ?? '\0');
    const found = this.#rounds.forSettlement(
      { index, callId, hasCalls: meta.dispatched_tool_calls === true },
      continues,
    );
    // An empty reply cannot tell whether this is the right turn.
    const held = this.heard || text.trim() ? this.#heldReasoning : undefined;
    if (held !== undefined) this.#heldReasoning = undefined;
    if (this.#isTold(text, found)) return;
    if (held !== undefined) this.#addReasoning(held);

    const round = found ?? this.#openRound(index);
    const [input, output] = [asNumber(meta.prompt_tokens), asNumber(meta.completion_tokens)];
    round.settled = true;
    round.callId ??= callId;
    round.usage = input === undefined || output === undefined ? undefined : { input, output };
    this.#update(round.id, { text, state: 'done', partial: false, usage: round.usage });
    if (!text) this.#update(groupId(round), { usage: round.usage });
    if (this.phase === 'ended') this.#update(this.turn, { usage: this.usage });
  }

  callStarted(lane: Lane, data: JsonObject, name?: string, subject?: string): void {
    const report = readCall(data, name);
    const facts = { args: data.args, ...callFacts(report.tool, data.args), ...(subject && { subject }) };
    const known = this.#calls.match(report, lane, 'start');
    if (known) {
      if (this.#row(known)?.args === undefined) this.#update(known, facts);
      else if (subject) this.#update(known, { subject });
      return;
    }
    const runs = this.#runs;
    const state: RowState = runs ? 'running' : this.phase === 'ended' ? 'cancelled' : 'unknown';
    this.#addCall(report, lane, 'start', { ...facts, state, startedAt: runs ? Date.now() : undefined });
  }

  callEnded(lane: Lane, data: JsonObject, failed: boolean, name?: string): void {
    const report = readCall(data, name);
    const result = failed ? asText(data.error_message ?? data.message ?? data.error_kind) : data.result;
    const outcome = { result, state: failed ? ('failed' as const) : resultState(result) };
    const row = this.#row(this.#calls.match(report, lane, 'end'));
    if (!row) return this.#addCall(report, lane, 'end', outcome);
    if (row.result !== undefined) return;
    const line = editedLine(result, row.edit);
    const elapsed = row.startedAt === undefined ? undefined : Date.now() - row.startedAt;
    this.#update(row.id, { ...outcome, elapsed, ...(row.file && line && { file: { ...row.file, line } }) });
  }

  /** After a snapshot: goes on in `turn`, and forgets the rounds that history has passed. */
  resume(turn: string): void {
    const last = this.#rounds.list.at(-1);
    let node = this.conversation.tree.get(last?.id);
    let current = turn === this.turn && node !== undefined;
    for (; node && current; node = node.next) current = !node.row.restored || node.row.kind === 'answer';
    this.#rounds.list = last && current ? [last] : [];
    if (last && current && this.#row(last.id)?.state === 'done') last.settled = true;
    this.#calls.keep((row) => this.#row(row) !== undefined);
    this.completed &&= turn === this.turn;
    this.turn = turn;
    this.phase = 'unseen';
    this.gapped = this.#joinsMidRound = true;
  }

  /** Nothing spins in a turn that does not. */
  get #runs(): boolean {
    return this.phase !== 'ended' && this.#row(this.turn)?.state === 'running';
  }

  #addReasoning(text: string): void {
    this.add({ kind: 'reasoning', text }, this.#rounds.nextToSettle()?.id);
  }

  #addCall(report: CallReport, lane: Lane, step: 'start' | 'end', facts: RowPatch): void {
    // After a gap, a display frame may repeat what history has told; an event never does.
    if (lane === 'display' && (this.gapped || !this.heard)) return;
    const round = this.#rounds.forCall(report.callId) ?? this.#openRound();
    const { conversation } = this;
    const reply = conversation.tree.get(round.id);
    round.callId ??= report.callId;
    round.called ||= lane === 'event';
    this.#joinsMidRound &&= lane !== 'event';
    if (reply?.row.state === 'running') this.#update(round.id, { state: undefined });
    if (!this.#row(groupId(round))) {
      const row: Row = {
        id: groupId(round),
        kind: 'tools',
        text: '',
        usage: reply?.row.text ? undefined : round.usage,
      };
      conversation.apply({ type: 'row', row, parent: this.turn, before: reply?.next?.row.id });
    }
    const id = this.newId();
    conversation.apply({
      type: 'row',
      row: { id, kind: 'tool', text: report.tool, ...facts },
      parent: groupId(round),
    });
    this.#calls.add(id, report, lane, step);
  }

  /** The reply row is added empty, which keeps the round's place until its text comes. */
  #openRound(index?: number): Round {
    const last = this.#rounds.list.at(-1);
    if (last && this.#row(last.id)?.state === 'running') this.#update(last.id, { state: undefined });
    const round: Round = {
      id: this.newId(),
      index: index ?? (this.gapped ? undefined : this.#rounds.list.length + 1),
    };
    this.#rounds.list.push(round);
    this.conversation.apply({
      type: 'row',
      row: { id: round.id, kind: 'reply', text: '' },
      parent: this.turn,
    });
    return round;
  }

  /** A display frame can lag so far that a snapshot has already told what it says. */
  #isTold(text: string, round: Round | undefined): boolean {
    const reply = text.trim();
    if (!reply || (this.heard && !this.gapped)) return false;
    const { tree } = this.conversation;
    const last = this.heard ? tree.get(this.turn) : tree.root.last;
    return [...recentReplies(last, this.heard)].some(
      (row) => row.id !== round?.id && row.text.trim() === reply,
    );
  }

  #row(id: string | undefined): Row | undefined {
    return this.conversation.tree.get(id)?.row;
  }

  #update(id: string, patch: RowPatch): void {
    this.conversation.apply({ type: 'update', id, patch });
  }
}

const groupId = (round: Round): string => `tools:${round.id}`;
