import type { Conversation } from './conversation';
import { HIDDEN, type Mask } from './mask';
import type { Row, RowState } from './rows';
import type { RowNode } from './tree';

const ENDED_EARLY = new Set<RowState | undefined>([
  'cancelled',
  'abandoned',
  'failed',
  'truncated',
  'unknown',
]);

const isProse = ({ kind }: Row): boolean =>
  kind === 'turn' || kind === 'message' || kind === 'reply' || kind === 'reasoning';

/** Whether the row's text may stop in the middle of a word. */
const mayBeBrokenOff = ({ row, turn }: RowNode): boolean =>
  row.partial === true ||
  ((row.kind === 'reply' || row.kind === 'reasoning') &&
    row.state !== 'done' &&
    (row.state === 'running' || ENDED_EARLY.has(turn?.row.state)));

/** A copy of a row with its secrets hidden. Its ids, kinds and figures are not data, and stay. */
export function maskedRow(node: RowNode, mask: Mask, row: Row = node.row): Row {
  if (mask.isEmpty) return row;
  const { subject, origin, args, result, file, edit, nodes, changed } = row;
  const text = mayBeBrokenOff(node) ? mask.brokenOff(row.text) : row.text;
  // Arguments that are still text can be half-written.
  const call = (part: string): string =>
    mask.text(typeof node.row.args === 'string' ? mask.brokenOff(part) : part);
  const fields = <Holder extends object>(holder: Holder): Holder =>
    Object.fromEntries(
      Object.entries(holder).map(([name, value]) => [
        name,
        name === 'type' || name === 'line' || name === 'tool' ? value : mask.value(value),
      ]),
    ) as Holder;
  return {
    ...row,
    text: isProse(row) ? mask.prose(text) : mask.text(text),
    subject: subject && call(subject),
    origin: origin && mask.text(origin),
    args: typeof args === 'string' ? call(args) : mask.value(args),
    result: mask.value(result),
    file: file && fields(file),
    edit: edit && fields(edit),
    nodes: nodes?.map(fields),
    changed: changed?.map(fields),
  };
}

/** The path of the newest call whose masked path the page has named. */
export function exactPath({ tree, mask }: Conversation, shown: string): string {
  if (!shown.includes(HIDDEN)) return shown;
  const paths = tree.root.descendants().flatMap(({ row }) => row.file?.path ?? []);
  return paths.findLast((path) => mask.text(path) === shown) ?? shown;
}
