import type { Mask } from './mask';
import type { Row } from './rows';
import { detailText, nodeText } from './rowText';
import { literalPattern } from './text';
import type { RowTree } from './tree';

const details = new WeakMap<Row, { args: unknown; result: unknown; text: string }>();

/** One letter can match a large result a million times. */
const MAX_PER_TEXT = 200;

/** For each match of `query`, ignoring case, the id of its row; oldest first. */
export function findMatches(tree: RowTree, query: string, mask: Mask): string[] {
  const found: string[] = [];
  if (!query) return found;
  const pattern = literalPattern(query, 'gi');
  const search = (id: string, text: string | undefined): void => {
    pattern.lastIndex = 0;
    if (!text || !pattern.test(text)) return;
    const shown = mask.prose(text);
    pattern.lastIndex = 0;
    for (let count = 0; count < MAX_PER_TEXT && pattern.test(shown); count++) found.push(id);
  };
  for (let node = tree.root.first; node; node = node.first ?? node.afterSubtree) {
    const { row } = node;
    search(row.id, row.origin);
    search(row.id, row.text);
    search(row.id, row.subject);
    if (row.args !== undefined || row.result !== undefined) search(row.id, detailOf(row));
    if (row.nodes) for (const each of row.nodes) search(row.id, nodeText(each));
  }
  return found;
}

/** Find runs on every keystroke, so a row's details are written out once. */
function detailOf(row: Row): string {
  let cached = details.get(row);
  if (!cached || cached.args !== row.args || cached.result !== row.result) {
    details.set(row, (cached = { args: row.args, result: row.result, text: detailText(row) }));
  }
  return cached.text;
}
