import type { SameInput } from './frames';
import { isInput, isOpen, type Row } from './rows';
import type { RowNode, RowTree } from './tree';
import { listChanges } from './turns';

/** Puts an older page in front of every row. */
export function prependHistory(tree: RowTree, rows: readonly Row[]): void {
  nest(tree, rows, undefined, tree.root.first);
}

/**
 * Makes the tree agree with the server's history. History omits much (reasoning, errors, command
 * output, the running round), so rows stay while it agrees with them and go from the first
 * difference.
 */
export function mergeHistory(
  tree: RowTree,
  rows: readonly Row[],
  partial: boolean,
  sameInput: SameInput,
): void {
  if (tree.size === 0) return nest(tree, rows, undefined, undefined);
  const shown = tree.root.descendants().filter(({ row }) => isRecorded(row));
  const agrees = (node: RowNode | undefined, row: Row | undefined): boolean =>
    node !== undefined && row !== undefined && isSame(node, row, sameInput);
  const recorded = rows.filter(isRecorded);

  let at = partial ? bestStart(shown, recorded, agrees) : 0;
  let matched = 0;
  const turnOf = new Map<Row, RowNode | undefined>();
  // A reply whose turn's start was missed may have been put in the turn before.
  const comesLater = (node: RowNode): boolean =>
    (node.row.kind === 'turn'
      ? node.row.text !== '' && node.row.state !== undefined
      : node.row.kind === 'reply' && node.row.state === 'done') &&
    recorded.slice(matched).some((row) => agrees(node, row));
  for (let node = shown[at]; node; node = shown[++at]) {
    const row = recorded[matched];
    // Input with no text fits any record, so it yields to the input after it.
    const yields = isInput(node.row) && !node.row.text && agrees(nextNamedInput(shown, at), row);
    if (row && agrees(node, row) && !yields) {
      confirm(tree, node, row);
      turnOf.set(row, node.turn);
      matched++;
    } else if (!mayBeOmitted(node, row, recorded.length > 0) || comesLater(node)) {
      break;
    } else if (!row && isInput(node.row) && !node.row.text && node.first) {
      // It is at work, so history would have its input by now. A later record is another turn's.
      tree.update(node, { unrecorded: true });
    }
  }
  const different = shown[at];
  if (different && at === 0) tree.clear();
  else if (different) removeFrom(tree, different);

  const lastMatch = recorded[matched - 1];
  const firstNew = recorded[matched];
  const known = lastMatch ? rows.lastIndexOf(lastMatch) + 1 : 0;
  const fresh = firstNew ? rows.indexOf(firstNew, known) : rows.length;
  let reached: RowNode | undefined;
  for (const row of rows.slice(0, known)) {
    reached = turnOf.get(row) ?? reached;
    if (row.kind === 'answer') confirmAnswer(tree, row, reached);
  }
  const turn = tree.lastTurn;
  const notices = new Set((turn ?? tree.root).children.map(({ row }) => row.kind === 'notice' && row.text));
  const isNews = (row: Row): boolean =>
    !notices.has(row.text) && !(row.state === 'cancelled' && turn?.row.state === 'cancelled');
  const missed = rows.slice(known, fresh).filter((row) => row.kind === 'answer' || isNews(row));
  nest(tree, missed.concat(rows.slice(fresh)), turn, undefined);
}

const isRecorded = (row: Row): boolean =>
  isInput(row) || row.kind === 'tool' || (row.kind === 'reply' && row.text.trim() !== '');

function nextNamedInput(shown: readonly RowNode[], after: number): RowNode | undefined {
  for (let at = after + 1, node = shown[at]; node; node = shown[++at]) {
    if (isInput(node.row)) return node.row.text ? node : undefined;
  }
  return undefined;
}

function isSame(node: RowNode, recorded: Row, sameInput: SameInput): boolean {
  const shown = node.row;
  if (isInput(shown)) return recorded.kind === 'turn' && !shown.unrecorded && sameInput(shown, recorded.text);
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

/** Takes from history what the stream did not deliver. */
function confirm(tree: RowTree, node: RowNode, recorded: Row): void {
  const { row } = node;
  if (isInput(row)) {
    if (!row.text) tree.update(node, { text: recorded.text });
  } else if (row.kind === 'reply') {
    if (row.state !== 'done' && !row.restored)
      tree.update(node, { text: recorded.text, state: 'done', partial: false });
  } else if (row.args === undefined || !keepsOutcome(row, recorded)) {
    const { state, args, result, subject, file, edit } = recorded;
    tree.update(node, { state, args, result, subject, file, edit });
  }
}

/** An answer given while we were away improves its record, or adds one to its turn. */
function confirmAnswer(tree: RowTree, recorded: Row, turn: RowNode | undefined): void {
  const record = tree.get(recorded.id);
  if (!record) tree.add(recorded, turn);
  else if (record.row.state !== 'done')
    tree.update(record, { state: recorded.state, subject: recorded.subject });
}

/** A live result can show a failure, such as a timeout, that history's text of it does not. */
const keepsOutcome = (shown: Row, recorded: Row): boolean =>
  shown.state === recorded.state ||
  (shown.state === 'failed' && typeof shown.result === 'object') ||
  (shown.state === 'done' && recorded.state === 'unknown');

/** Whether history is expected to lack this row, given the entry that it has in its place. */
function mayBeOmitted(node: RowNode, instead: Row | undefined, hasHistory: boolean): boolean {
  const turn = node.turn?.row;
  if (!turn || node.row.restored) return false;
  if (!isInput(node.row)) {
    // Live rows joined a restored turn by a guess, and the turn that history has next may be theirs.
    const isLastWork = instead === undefined || (instead.kind === 'turn' && !turn.restored);
    return turn.state !== 'done' && isLastWork;
  }
  // History holds no input for a turn that a hook started.
  if (hasHistory && !node.row.text) return node.row.origin !== undefined || node.first !== undefined;
  if (isOpen(turn)) return instead === undefined;
  if (!hasHistory || node.row.kind !== 'turn' || turn.state === 'cancelled') return false;
  // Input that the server handled without the model.
  return !node.descendants().some(({ row }) => isRecorded(row));
}

function removeFrom(tree: RowTree, first: RowNode): void {
  const { parent, turn } = first;
  // The end that we saw belonged to rows that history denies.
  if (turn && turn !== first && !isOpen(turn.row)) tree.update(turn, { state: undefined, usage: undefined });
  for (let node: RowNode | undefined = first; node;) {
    const next: RowNode | undefined = node.afterSubtree;
    tree.remove(node);
    node = next;
  }
  if (parent?.row.kind === 'tools' && !parent.first) tree.remove(parent);
}

/** Adds flat rows as turns, replies and groups of calls. Leading rows continue `turn`. */
function nest(
  tree: RowTree,
  rows: readonly Row[],
  turn: RowNode | undefined,
  before: RowNode | undefined,
): void {
  const add = (row: Row): RowNode => (turn ? tree.add(row, turn) : tree.add(row, tree.root, before));
  const edited = new Set<RowNode>();
  let group = turn?.last?.row.kind === 'tools' ? turn.last : undefined;
  for (const row of rows) {
    if (row.kind === 'tool') {
      group ??= add({ id: `tools:${row.id}`, kind: 'tools', text: '', restored: true });
      tree.add(row, group);
      if (row.edit && turn) edited.add(turn);
    } else if (row.kind === 'turn') {
      turn = tree.add(row, tree.root, before);
      group = undefined;
    } else if (row.kind === 'answer' && tree.get(row.id)) {
      confirmAnswer(tree, row, turn);
    } else {
      add(row);
      group = undefined;
      if (row.kind === 'notice' && row.state && turn) tree.update(turn, { state: row.state });
    }
  }
  for (const each of edited) listChanges(tree, each);
}
