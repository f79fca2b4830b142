import type { Row } from './rows';
import { detailText, nodeText } from './rowText';
import { literalPattern } from './text';
import type { RowTree } from './tree';

const details = new WeakMap<Row, { args: unknown; result: unknown; text: string }>();

/** The ids of the rows that hold `query`, oldest first, ignoring case. */
export function findRows(tree: RowTree, query: string): string[] {
  const found: string[] = [];
  if (!query) return found;
  const pattern = literalPattern(query, 'i');
  for (let node = tree.root.first; node; node = node.first ?? node.afterSubtree) {
    if (holds(node.row, pattern)) found.push(node.row.id);
  }
  return found;
}

function holds(row: Row, pattern: RegExp): boolean {
  return (
    (row.text !== '' && pattern.test(row.text)) ||
    (row.subject !== undefined && pattern.test(row.subject)) ||
    (row.origin !== undefined && pattern.test(row.origin)) ||
    ((row.args !== undefined || row.result !== undefined) && pattern.test(detailOf(row))) ||
    (row.nodes?.some((node) => pattern.test(nodeText(node))) ?? false)
  );
}

/** Find runs on every keystroke, so a row's details are written out once. */
function detailOf(row: Row): string {
  let cached = details.get(row);
  if (!cached || cached.args !== row.args || cached.result !== row.result) {
    details.set(row, (cached = { args: row.args, result: row.result, text: detailText(row) }));
  }
  return cached.text;
}
