import { compare, isStop, recordedRows } from './agreement';
import type { SameInput } from './frames';
import { isInput, isOpen, type Row } from './rows';
import type { RowNode, RowTree } from './tree';
import { isAnswered, listChanges } from './turns';

/** Puts an older page in front of every row. */
export function prependHistory(tree: RowTree, rows: readonly Row[]): void {
  // An answer's record that had no turn to go in moves to its own.
  for (const record of rows.flatMap(({ id }) => tree.get(id) ?? [])) tree.remove(record);
  nest(tree, rows, undefined, tree.root.first);
}

/**
 * Makes the tree agree with the server's history. History omits much (reasoning, errors, command
 * output, the running round), so rows stay while it agrees with them and go from the first
 * difference.
 */
export function mergeHistory(tree: RowTree, rows: readonly Row[], start: number, sameInput: SameInput): void {
  if (tree.size === 0) return nest(tree, rows, undefined, undefined);
  const shown = recordedRows(tree);
  const { pairs, different, firstNew } = compare(shown, rows, start, sameInput);
  for (const [row, node] of pairs) confirm(tree, node, row);
  if (different && different === shown[0]) tree.clear();
  else if (different) removeFrom(tree, different);
  if (firstNew?.kind === 'turn') dropGuesses(tree, [...pairs.values()].at(-1));
  for (const node of pairs.values()) if (node.row.guessed) tree.update(node, { guessed: undefined });

  const fresh = firstNew ? rows.indexOf(firstNew) : rows.length;
  const missed = reviewAsides(tree, rows.slice(0, fresh), pairs);
  nest(tree, missed.concat(rows.slice(fresh)), tree.lastTurn, undefined);
}

/** Applies the answers and stops among the records already shown. Returns the news after the last record. */
function reviewAsides(tree: RowTree, rows: readonly Row[], pairs: ReadonlyMap<Row, RowNode>): Row[] {
  const known = rows.findLastIndex((row) => pairs.has(row)) + 1;
  const stopped = new Set<RowNode | undefined>();
  let reached: RowNode | undefined;
  for (const [at, row] of rows.entries()) {
    reached = pairs.get(row)?.turn ?? reached;
    if (row.kind === 'answer' && at < known) confirmAnswer(tree, row, reached);
    else if (isStop(row)) stopped.add(reached);
  }
  // A turn that failed looks stopped when its error was lost in the gap.
  for (const node of pairs.values())
    if (node.row.kind === 'turn' && node.row.state === 'cancelled' && !stopped.has(node))
      tree.update(node, { state: 'unknown' });

  const last = tree.lastTurn ?? tree.root;
  const turns = reached ? [reached, last] : [last];
  const notices = new Set(
    turns.flatMap(({ children }) => children.map(({ row }) => row.kind === 'notice' && row.text)),
  );
  // A turn whose input history lacks began after the stop.
  const takesStop =
    !turns.some(({ row }) => row.state === 'cancelled') && (last === reached || !last.row.text);
  return rows
    .slice(known)
    .filter((row) => row.kind === 'answer' || (!notices.has(row.text) && (takesStop || !isStop(row))));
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

/**
 * History has an input that we never showed. Rows after `confirmed` that got their turn by a guess
 * may be that input's, so they go.
 */
function dropGuesses(tree: RowTree, confirmed: RowNode | undefined): void {
  const { children } = tree.root;
  const turn = confirmed?.turn;
  for (const node of children.slice(turn ? children.indexOf(turn) + 1 : 0))
    if (node.row.guessed) tree.remove(node);
  if (!turn?.row.guessed) return;
  const inside = turn.descendants();
  for (const node of inside.slice(inside.findIndex((each) => each === confirmed) + 1))
    if (!node.row.restored) tree.remove(node);
  if (!isOpen(turn.row)) tree.update(turn, { state: undefined, usage: undefined });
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
      // A stop after the answer ended a turn that history has no input for.
      if (isStop(row) && turn && !isAnswered(turn)) tree.update(turn, { state: row.state });
    }
  }
  for (const each of edited) listChanges(tree, each);
}
