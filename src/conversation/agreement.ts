import { writeJson } from '../json';
import type { SameInput } from './frames';
import { isInput, isOpen, type Row } from './rows';
import type { RowNode, RowTree } from './tree';
import { isWholeReply } from './turns';

/** Inputs and calls repeat, so it takes a reply or this many of them to show where a page begins. */
const PROVING_LENGTH = 8;

/** How far the rows shown agree with the server's history. */
export interface Agreement {
  /** Each record that is shown already, in order, with its row. */
  readonly pairs: Map<Row, RowNode>;
  /** The first row that history denies. */
  readonly different: RowNode | undefined;
  /** The first record that is not shown. */
  readonly firstNew: Row | undefined;
}

/** Whether history holds rows of this kind. */
const isRecorded = (row: Row): boolean =>
  isInput(row) || row.kind === 'tool' || (row.kind === 'reply' && row.text.trim() !== '');

export const recordedRows = (tree: RowTree): RowNode[] =>
  tree.root.descendants().filter(({ row }) => isRecorded(row));

export const isStop = (row: Row): boolean => row.kind === 'notice' && row.state === 'cancelled';

/** `shown` holds only recorded kinds, and history begins at its index `start`. */
export function compare(
  shown: readonly RowNode[],
  history: readonly Row[],
  start: number,
  sameInput: SameInput,
): Agreement {
  const recorded = history.filter(isRecorded);
  const afterStop = new Set(history.map((row, at) => isStop(row) && firstAfter(history, at, isRecorded)));
  const pairs = new Map<Row, RowNode>();
  const agrees = (node: RowNode | undefined, row: Row | undefined): boolean =>
    node !== undefined && row !== undefined && isSame(node, row, sameInput);
  const fitsNextInput = (node: RowNode | undefined): boolean =>
    agrees(node, firstAfter(recorded, pairs.size, isInput));
  // A reply whose turn's start was missed may have been put in the turn before.
  const comesLater = (node: RowNode): boolean =>
    (node.row.kind === 'turn'
      ? node.row.text !== '' && node.row.state !== undefined
      : node.row.kind === 'reply' && node.row.state === 'done') &&
    recorded.slice(pairs.size).some((row) => agrees(node, row));

  let at = start;
  let paired: RowNode | undefined;
  for (let node = shown[at]; node; node = shown[++at]) {
    const row = recorded[pairs.size];
    const isNameless = isInput(node.row) && !node.row.text;
    // Input with no text fits any record, so it yields to the input after it, unless that has another.
    const named = isNameless ? nextNamedInput(shown, at) : undefined;
    const yields = agrees(named, row) && !fitsNextInput(named);
    const isLaterWork = row && afterStop.has(row) && mayPrecedeStop(node, paired);
    if (row && agrees(node, row) && !yields && !isLaterWork) {
      const work = shown[at + 1]?.turn === node.turn ? shown[at + 1] : undefined;
      const afterGuess = shown[at - 1] !== paired && shown[at - 1]?.turn?.row.guessed === true;
      const hasRival = afterGuess && fitsNextInput(node);
      const needsProof = hasRival || (isNameless ? (node.row.guessed ?? afterGuess) : isScrap(node, work));
      // Calls repeat, so one names a turn only if that turn was seen to finish.
      const canProve = !isNameless || work?.row.kind === 'reply' || node.turn?.row.state === 'done';
      const isProven = canProve && agrees(work, recorded[pairs.size + 1]);
      if (isBrokenOff(node, row) || (needsProof && !isProven)) break;
      pairs.set(row, (paired = node));
    } else if (!mayBeOmitted(node, row, recorded.length > 0) || comesLater(node)) {
      break;
    }
  }
  return { pairs, different: shown[at], firstNew: recorded[pairs.size] };
}

/** Whether a live row may be of the very turn that the next stop in history ended. */
const mayPrecedeStop = ({ row, turn }: RowNode, paired: RowNode | undefined): boolean =>
  (row.kind !== 'turn' || (row.guessed === true && !row.text)) &&
  !row.restored &&
  (turn === paired?.turn || turn?.previous?.row.state !== 'cancelled');

/**
 * Unfinished text, or a call of a lost turn, fits many records. History holds a round whole, so the
 * round's next call can prove it.
 */
const isScrap = ({ row, turn, next: sibling }: RowNode, next: RowNode | undefined): boolean =>
  !row.restored &&
  (row.kind === 'reply'
    ? row.state !== 'done' && next?.row.kind === 'tool'
    : row.kind === 'tool' && turn?.row.state === 'unknown' && sibling !== undefined);

/** In a turn whose end was lost, a record with another outcome may as well be a later call's. */
const isBrokenOff = ({ row, turn }: RowNode, recorded: Row): boolean =>
  row.kind === 'tool' && turn?.row.state === 'unknown' && row.state !== recorded.state;

function firstAfter<Item>(
  items: readonly Item[],
  index: number,
  fits: (item: Item) => boolean,
): Item | undefined {
  for (let at = index + 1, item = items[at]; item; item = items[++at]) if (fits(item)) return item;
  return undefined;
}

function nextNamedInput(shown: readonly RowNode[], after: number): RowNode | undefined {
  const next = firstAfter(shown, after, ({ row }) => isInput(row));
  return next?.row.text ? next : undefined;
}

function isSame(node: RowNode, recorded: Row, sameInput: SameInput): boolean {
  const shown = node.row;
  if (isInput(shown)) return recorded.kind === 'turn' && sameInput(shown, recorded.text);
  if (shown.kind !== recorded.kind) return false;
  if (shown.kind === 'tool') {
    return (
      shown.text === recorded.text &&
      (shown.args === undefined || writeJson(shown.args) === writeJson(recorded.args))
    );
  }
  if (shown.text.trim() === recorded.text.trim()) return true;
  // Text that broke off with its turn was never finished, however like a later reply it begins.
  const turnState = node.turn?.row.state;
  const wentOn =
    shown.state !== 'done' && !shown.restored && (turnState === 'running' || turnState === 'done');
  return (
    wentOn && (shown.partial ? isExcerpt(shown.text, recorded.text) : recorded.text.startsWith(shown.text))
  );
}

/** Whether `text` is `whole` with pieces missing. */
function isExcerpt(text: string, whole: string): boolean {
  let at = 0;
  return [...text.trim()].every((char) => (at = whole.indexOf(char, at) + 1) > 0);
}

/** Where a page of history begins among the rows shown: the start that agrees for longest, if any. */
export function pageStart(
  shown: readonly RowNode[],
  page: readonly Row[],
  sameInput: SameInput,
): number | undefined {
  const first = page.find(isRecorded);
  if (!first) return undefined;
  let best: { start: number; length: number } | undefined;
  for (const [start, node] of shown.entries()) {
    if (!isSame(node, first, sameInput)) continue;
    const { pairs, firstNew } = compare(shown, page, start, sameInput);
    const isProof = pairs.size >= PROVING_LENGTH || [...pairs.values()].some(({ row }) => isWholeReply(row));
    const overlaps = pairs.has(first) && (isProof || !firstNew);
    if (overlaps && pairs.size >= (best?.length ?? 0)) best = { start, length: pairs.size };
  }
  return best?.start;
}

/** Whether history is expected to lack this row, given the entry that it has in its place. */
function mayBeOmitted(node: RowNode, instead: Row | undefined, hasHistory: boolean): boolean {
  const turn = node.turn?.row;
  if (!turn || node.row.restored) return false;
  if (!isInput(node.row)) return turn.state !== 'done' && (instead === undefined || instead.kind === 'turn');
  // History holds no input for a turn that a hook started.
  if (hasHistory && !node.row.text) return node.row.origin !== undefined || node.first !== undefined;
  if (isOpen(turn)) return instead === undefined;
  if (!hasHistory || node.row.kind !== 'turn' || turn.state === 'cancelled') return false;
  // Input that the server handled without the model.
  return !node.descendants().some(({ row }) => isRecorded(row));
}
