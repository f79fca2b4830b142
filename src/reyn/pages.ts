import { pageStart, recordedRows } from '../conversation/agreement';
import type { Conversation } from '../conversation/conversation';
import type { Row } from '../conversation/rows';
import type { RowNode } from '../conversation/tree';
import { isAnswered } from '../conversation/turns';
import { asString, type JsonObject } from '../json';
import { sameInput } from './inputs';

/** Puts pages of history into the transcript. A server that does not page sends all of it as one. */
export class Pages {
  /** Names the next older page. */
  cursor: string | undefined;
  /** The first turn that a gap may have left wrong. */
  #gapTurn: string | undefined;

  constructor(private readonly conversation: Conversation) {}

  gapOpened(): void {
    this.#gapTurn ??= this.conversation.tree.lastTurn?.row.id ?? '';
  }

  gapClosed(): void {
    this.#gapTurn = undefined;
  }

  /** Rows that the page cannot join or mend go, and come back with the older pages. */
  newest(rows: readonly Row[], block: JsonObject): void {
    const { conversation } = this;
    const shown = block.has_more === true ? recordedRows(conversation.tree) : [];
    const found = pageStart(shown, rows, sameInput);
    const start = found && this.#isSoundBefore(shown, found) ? found : 0;
    if (shown.length > 0 && start !== found) conversation.apply({ type: 'reset' });
    conversation.apply({ type: 'history', rows, start, sameInput });
    // When rows from before this page were kept, the cursor in hand leads to what is before them.
    if (start === 0) this.follow(block);
  }

  older(rows: readonly Row[], block: JsonObject): void {
    this.conversation.apply({ type: 'older', rows });
    this.follow(block.next_cursor === this.cursor ? {} : block);
  }

  follow(block: JsonObject): void {
    this.cursor = block.has_more === true ? asString(block.next_cursor) : undefined;
    this.conversation.setStatus({ hasOlder: this.cursor !== undefined });
  }

  #isSoundBefore(shown: readonly RowNode[], start: number): boolean {
    const [turn, first] = [shown[start - 1]?.turn, shown[start]];
    // A turn's answer comes after its end, so the gap can have taken it.
    if (turn?.row.state === 'done' && turn !== first?.turn && !isAnswered(turn)) return false;
    return this.#gapTurn === undefined || shown.slice(start).some(({ row }) => row.id === this.#gapTurn);
  }
}
