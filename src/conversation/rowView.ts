import { structuredPatch } from 'diff';
import { writeJson } from '../json';
import type { Mask } from './mask';
import { maskedRow } from './maskedRow';
import { groupState, type Edit, type Row } from './rows';
import { rowText, valueText } from './rowText';
import { clip, literalPattern, plain } from './text';
import type { RowNode } from './tree';

export const TEXT_LIMIT = 200_000;
const DETAIL_LIMIT = 20_000;

/** A row as the page gets it: cleaned, bounded, and with details only while it is unfolded. */
export interface RowView extends Readonly<Omit<Row, 'args' | 'result' | 'edit'>> {
  readonly depth: number;
  /** Absent when the row does not fold. */
  readonly expanded?: boolean;
  readonly count?: number;
  readonly args?: string;
  readonly result?: string;
  readonly diff?: string;
  readonly hasDiff?: boolean;
  /** Part of it is left out; the editor can show it whole. */
  readonly clipped?: boolean;
}

export function viewOf(
  node: RowNode,
  depth: number,
  expanded: boolean | undefined,
  query: string,
  mask: Mask,
): RowView {
  const folded = { ...node.row, args: undefined, result: undefined, edit: undefined };
  const masked = maskedRow(node, mask, expanded ? node.row : folded);
  const { args, result, edit, ...row } = masked;
  let clipped = false;
  const bounded = (text: string, limit: number): string => {
    if (text.length <= limit) return mask.whole(plain(text));
    clipped = true;
    const match = query ? text.search(literalPattern(query, 'i')) : -1;
    const start = match + query.length > limit ? match - 200 : 0;
    return mask.prose(plain(`${start ? '…' : ''}${text.slice(start, start + limit)}…`));
  };
  const large = row.nodes !== undefined && writeJson(row.nodes).length > TEXT_LIMIT;
  const view = {
    ...row,
    depth,
    expanded,
    text: hidesText(node.row, expanded) ? '' : bounded(large ? rowText(masked) : row.text, TEXT_LIMIT),
    nodes: large ? undefined : row.nodes,
    subject: row.subject && bounded(row.subject, DETAIL_LIMIT),
    origin: row.origin && plain(clip(row.origin, 200)),
    hasDiff: node.row.edit !== undefined && node.row.edit.type !== 'delete',
    ...(row.kind === 'tools' && summary(node, mask)),
    ...(row.kind === 'turn' &&
      expanded === false && { count: node.children.filter((child) => child.row.text || child.first).length }),
    ...(expanded && {
      args: bounded(valueText(args), DETAIL_LIMIT),
      result: bounded(valueText(result), DETAIL_LIMIT),
      diff: edit && bounded(diffOf(edit), DETAIL_LIMIT),
    }),
    ...(node.parent?.row.kind === 'tools' &&
      !node.previous &&
      !node.next && { usage: node.parent.row.usage }),
  };
  return { ...view, clipped };
}

export const hidesText = (row: Row, expanded: boolean | undefined): boolean =>
  row.kind === 'reasoning' && !expanded;

function summary(group: RowNode, mask: Mask): Partial<RowView> {
  const calls = group.children.map(({ row }) => row);
  const timed = calls.every((call) => call.elapsed !== undefined);
  return {
    text: plain(clip([...new Set(calls.map((call) => mask.text(call.text)))].join(', '), 200)),
    count: calls.length,
    state: groupState(calls),
    elapsed: timed ? calls.reduce((sum, call) => sum + (call.elapsed ?? 0), 0) : undefined,
  };
}

function diffOf(edit: Edit): string {
  if (edit.type === 'delete') return '';
  const before = edit.type === 'replace' ? edit.before : '';
  const patch = structuredPatch('', '', before, edit.after, '', '', { maxEditLength: 2_000 });
  const signed = (sign: string, text: string): string[] =>
    text ? text.split('\n').map((line) => sign + line) : [];
  const lines = patch?.hunks.flatMap((hunk, index) => (index ? ['⋯', ...hunk.lines] : hunk.lines)) ?? [
    ...signed('-', before),
    ...signed('+', edit.after),
  ];
  return lines.filter((line) => !line.startsWith('\\')).join('\n');
}
