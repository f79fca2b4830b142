import type { Usage } from '../conversation/rows';

/** One model response: its reasoning, its text and its calls. */
export interface Round {
  /** The id of its reply row; its other rows derive theirs from it. */
  readonly id: string;
  /** Unknown after a gap, until a delta says. */
  index?: number;
  callId?: string;
  streamed?: boolean;
  settled?: boolean;
  /** The event lane has reported a call, so later deltas belong to a later round. */
  called?: boolean;
  usage?: Usage;
}

export interface Settlement {
  readonly index?: number;
  readonly callId?: string;
  readonly hasCalls: boolean;
}

/** Decides which round of one chain a frame belongs to. `undefined` means a new one. */
export class Rounds {
  list: Round[] = [];

  forDelta(index: number): Round | undefined {
    const round = this.list.findLast((each) => each.index === index);
    // Without an index, only calls tell rounds apart.
    return round && (round.called ? round.streamed && index > 0 : index > 0 || !round.settled)
      ? round
      : undefined;
  }

  forCall(callId: string | undefined): Round | undefined {
    const last = this.list.at(-1);
    if (callId === undefined) return last;
    return (
      this.list.findLast((round) => round.callId === callId) ??
      (last?.callId === undefined ? last : undefined)
    );
  }

  /** Reasoning comes just before the frame that settles its round. */
  nextToSettle(): Round | undefined {
    return this.list[this.list.findLastIndex((round) => round.settled) + 1];
  }

  forSettlement(
    { index, callId, hasCalls }: Settlement,
    continues: (round: Round) => boolean,
  ): Round | undefined {
    const open = this.list.filter((round) => !round.settled);
    const unnamed = open.filter((round) => round.callId === undefined || callId === undefined);
    const named = callId === undefined ? undefined : open.find((round) => round.callId === callId);
    if (index !== undefined) return this.list.findLast((round) => round.index === index) ?? named;
    if (named) return named;
    return hasCalls
      ? unnamed[0]
      : open.findLast((round) => round.streamed && (!round.called || continues(round)));
  }
}
