import type { SameInput } from './frames';
import { isInput, isOpen, type Row } from './rows';
import type { RowNode } from './tree';

/** How far the rows shown agree with the server's history. */
export interface Agreement {
  /** Each record that is shown already, in order, with its row. */
  readonly pairs: Map<Row, RowNode>;
  /** The rows that history is expected to lack. */
  readonly omitted: readonly RowNode[];
  /** The first row that history denies. */
  readonly different: RowNode | undefined;
  /** The first record that is not shown. */
  readonly firstNew: Row | undefined;
}

/** Whether history holds rows of this kind. */
export const isRecorded = (row: Row): boolean =>
  isInput(row) || row.kind === 'tool' || (row.kind === 'reply' && row.text.trim() !== '');

export const isStop = (row: Row): boolean => row.kind === 'notice' && row.state === 'cancelled';

/** `shown` holds only recorded kinds. `partial` says that history lacks its older pages. */
export function compare(
  shown: readonly RowNode[],
  history: readonly Row[],
  partial: boolean,
  sameInput: SameInput,
): Agreement {
  const recorded = history.filter(isRecorded);
  const afterStop = new Set(history.map((row, at) => isStop(row) && recordAfter(history, at, isRecorded)));
  const pairs = new Map<Row, RowNode>();
  const omitted: RowNode[] = [];
  const agrees = (node: RowNode | undefined, row: Row | undefined): boolean =>
    node !== undefined && row !== undefined && isSame(node, row, sameInput);
  // A reply whose turn's start was missed may have been put in the turn before.
  const comesLater = (node: RowNode): boolean =>
    (node.row.kind === 'turn'
      ? node.row.text !== '' && node.row.state !== undefined
      : node.row.kind === 'reply' && node.row.state === 'done') &&
    recorded.slice(pairs.size).some((row) => agrees(node, row));

  let at = partial ? bestStart(shown, recorded, agrees) : 0;
  let paired: RowNode | undefined;
  for (let node = shown[at]; node; node = shown[++at]) {
    const row = recorded[pairs.size];
    const isNameless = isInput(node.row) && !node.row.text;
    // Input with no text fits any record, so it yields to the input after it, unless that has another.
    const named = isNameless ? nextNamedInput(shown, at) : undefined;
    const yields = agrees(named, row) && !agrees(named, recordAfter(recorded, pairs.size, isInput));
    const isLaterWork = row && afterStop.has(row) && !node.row.restored && node.turn === paired?.turn;
    if (row && agrees(node, row) && !yields && !isLaterWork) {
      // At or after a guess, it takes the record's text only if history has its work too.
      const isUnsure = isNameless && (node.row.guessed ?? followsGuess(shown[at - 1], paired));
      const work = shown[at + 1];
      if (isUnsure && !(work?.turn === node && agrees(work, recorded[pairs.size + 1]))) break;
      pairs.set(row, (paired = node));
    } else if (mayBeOmitted(node, row, recorded.length > 0) && !comesLater(node)) {
      omitted.push(node);
    } else {
      break;
    }
  }
  return { pairs, omitted, different: shown[at], firstNew: recorded[pairs.size] };
}

const followsGuess = (previous: RowNode | undefined, paired: RowNode | undefined): boolean =>
  previous !== paired && previous?.turn?.row.guessed === true;

function recordAfter(rows: readonly Row[], index: number, fits: (row: Row) => boolean): Row | undefined {
  for (let at = index + 1, row = rows[at]; row; row = rows[++at]) if (fits(row)) return row;
  return undefined;
}

function nextNamedInput(shown: readonly RowNode[], after: number): RowNode | undefined {
  for (let at = after + 1, node = shown[at]; node; node = shown[++at]) {
    if (isInput(node.row)) return node.row.text ? node : undefined;
  }
  return undefined;
}

function isSame(node: RowNode, recorded: Row, sameInput: SameInput): boolean {
  const shown = node.row;
  if (shown.unrecorded) return false;
  if (isInput(shown)) return recorded.kind === 'turn' && sameInput(shown, recorded.text);
  if (shown.kind !== recorded.kind) return false;
  if (shown.kind === 'tool') {
    return (
      shown.text === recorded.text &&
      (shown.args === undefined || JSON.stringify(shown.args) === JSON.stringify(recorded.args))
    );
  }
  if (shown.text.trim() === recorded.text.trim()) return true;
  // Text that broke off with its turn was never finished, however like a later reply it begins.
  const turnState = node.turn?.row.state;
  const wentOn =
    shown.state !== 'done' && !shown.restored && (turnState === 'running' || turnState === 'done');
  return wentOn && (shown.partial === true || recorded.text.startsWith(shown.text));
}

/** Where the newest page begins among the rows shown: the start that agrees for longest. */
function bestStart(
  shown: readonly RowNode[],
  recorded: readonly Row[],
  agrees: (node?: RowNode, row?: Row) => boolean,
): number {
  let best = { start: 0, length: 1 };
  for (let start = 0; start < shown.length; start++) {
    let length = 0;
    while (agrees(shown[start + length], recorded[length])) length++;
    // One equal input is no overlap, unless nothing follows it to disagree.
    const overlaps = length > 1 || start + length === shown.length || length === recorded.length;
    if (overlaps && length >= best.length) best = { start, length };
  }
  return best.start;
}

/** Whether history is expected to lack this row, given the entry that it has in its place. */
function mayBeOmitted(node: RowNode, instead: Row | undefined, hasHistory: boolean): boolean {
  const turn = node.turn?.row;
  if (!turn || node.row.restored) return false;
  if (node.row.unrecorded && hasHistory) return true;
  if (!isInput(node.row)) return turn.state !== 'done' && (instead === undefined || instead.kind === 'turn');
  // History holds no input for a turn that a hook started.
  if (hasHistory && !node.row.text) return node.row.origin !== undefined || node.first !== undefined;
  if (isOpen(turn)) return instead === undefined;
  if (!hasHistory || node.row.kind !== 'turn' || turn.state === 'cancelled') return false;
  // Input that the server handled without the model.
  return !node.descendants().some(({ row }) => isRecorded(row));
}
