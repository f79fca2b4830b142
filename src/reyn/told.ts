import type { Row } from '../conversation/rows';
import type { RowNode } from '../conversation/tree';
import { isAnswered, isWholeReply } from '../conversation/turns';

/** How many turns back a display frame that trails a snapshot is looked for. */
const LOOK_BACK = 8;

/**
 * The whole replies in `last` and shortly before it. With `sameChain` it stops at a turn that has
 * its answer: history shows input that was folded into a turn as a turn of its own.
 */
export function* recentReplies(last: RowNode | undefined, sameChain: boolean): Generator<Row> {
  let node = last;
  for (let left = LOOK_BACK; node && left > 0; left--, node = node.previous) {
    if (sameChain && node !== last && isAnswered(node)) return;
    yield* [node, ...node.descendants()].map(({ row }) => row).filter(isWholeReply);
  }
}
