import { writeJson } from '../json';
import type { Conversation } from './conversation';
import { maskedRow } from './maskedRow';
import type { Row } from './rows';
import { copiedText } from './rowText';
import { fenced } from './text';
import type { RowNode } from './tree';

const EXPORT_VERSION = 1;

type Exported = Pick<Conversation, 'tree' | 'mask'>;

export function exportJson({ tree, mask }: Exported): string {
  const nested = (node: RowNode): object => ({
    ...maskedRow(node, mask),
    ...(node.row.guessed && { guessed: undefined }),
    children: node.first && node.children.map(nested),
  });
  return writeJson({ version: EXPORT_VERSION, rows: tree.root.children.map(nested) }, 2);
}

/**
 * Every text goes inside a code fence, replies too. Pasted in as Markdown, a reply could load a
 * remote image in a preview or forge the headings around it.
 */
export function exportMarkdown({ tree, mask }: Exported): string {
  const sections = tree.root.descendants().flatMap((node) => {
    const row = maskedRow(node, mask);
    const text = copiedText(node, mask);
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
