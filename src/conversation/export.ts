import { writeJson } from '../json';
import type { Row } from './rows';
import { rowText } from './rowText';
import { fenced, plain } from './text';
import type { RowNode, RowTree } from './tree';

const EXPORT_VERSION = 1;

export function exportJson(tree: RowTree): string {
  const nested = (node: RowNode): object => ({
    ...node.row,
    ...(node.row.guessed && { guessed: undefined }),
    children: node.first && node.children.map(nested),
  });
  return writeJson({ version: EXPORT_VERSION, rows: tree.root.children.map(nested) }, 2);
}

/**
 * Every text goes inside a code fence, replies too. Pasted in as Markdown, a reply could load a
 * remote image in a preview or forge the headings around it.
 */
export function exportMarkdown(tree: RowTree): string {
  const sections = tree.root.descendants().flatMap(({ row }) => {
    const text = plain(rowText(row));
    if (!text && row.kind !== 'turn') return [];
    return `${heading(row)}\n\n${fenced(text, row.kind === 'reply' ? 'markdown' : 'text')}\n`;
  });
  return sections.join('\n');
}

function heading(row: Row): string {
  const name = row.level ?? row.kind;
  const facts = [row.origin?.replace(/[^\w ]/g, ' '), row.state === 'done' ? undefined : row.state].filter(
    Boolean,
  );
  return `${row.kind === 'turn' ? '##' : '###'} ${name.charAt(0).toUpperCase()}${name.slice(1)}${facts.length ? ` (${facts.join(', ')})` : ''}`;
}
