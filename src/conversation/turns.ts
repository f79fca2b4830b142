import type { Row, RowState } from './rows';
import type { RowNode, RowTree } from './tree';

/** Ends a turn so that nothing inside it still spins. */
export function endTurn(
  tree: RowTree,
  turn: RowNode,
  state: RowState | undefined,
  unfinished: RowState,
): void {
  for (const node of turn.descendants()) {
    const { kind } = node.row;
    if (node.row.state !== 'running') continue;
    tree.update(node, { state: kind === 'reply' || kind === 'reasoning' ? undefined : unfinished });
  }
  tree.update(turn, { state });
  listChanges(tree, turn);
}

/** Lists the files that a turn's successful calls changed, each with its last edit. */
export function listChanges(tree: RowTree, turn: RowNode): void {
  const lastEdits = new Map<string, string>();
  for (const { row } of turn.descendants()) {
    if (row.edit && row.file && row.state === 'done') lastEdits.set(row.file.path, row.id);
  }
  if (lastEdits.size === 0) return;
  const changed = [...lastEdits].map(([path, tool]) => ({ path, tool }));
  if (turn.last?.row.kind === 'changes') tree.update(turn.last, { changed });
  else tree.add({ id: `changes:${turn.row.id}`, kind: 'changes', text: '', changed }, turn);
}

export const isWholeReply = (row: Row): boolean =>
  row.kind === 'reply' && (row.restored === true || row.state === 'done');

/** Whether the last of a turn's work is a whole reply. */
export function isAnswered(turn: RowNode): boolean {
  const last = turn.children.findLast(
    ({ row }) => row.kind === 'tools' || row.kind === 'message' || (row.kind === 'reply' && row.text),
  )?.row;
  return last !== undefined && isWholeReply(last);
}
