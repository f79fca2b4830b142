import { asText, isObject, parseJson } from '../json';
import type { Mask } from './mask';
import { maskedRow } from './maskedRow';
import type { PresentationNode, Row } from './rows';
import { plain } from './text';
import type { RowNode } from './tree';

const written = new WeakMap<object, string>();

/** Arguments, results and state for reading: a field to a line, and multi-line text as it is. */
export function valueText(value: unknown): string {
  if (typeof value === 'string') {
    const parsed = value.length < 100_000 && /^\s*[{[]/.test(value) ? parseJson(value) : undefined;
    // Parsing rounds long fractions, so text that holds one stays as it came.
    return parsed === undefined || /\d{16}\.\d|\.\d{16}/.test(value) ? value : valueText(parsed);
  }
  if (!isObject(value)) return value === null ? 'null' : asText(value, 2);
  let text = written.get(value);
  if (text === undefined) {
    const lines = Object.entries(value).map(([name, field]) => {
      const shown = field === null ? 'null' : asText(field, asText(field).length > 60 ? 2 : 0);
      return `${name}:${typeof field === 'string' && field.includes('\n') ? '\n' : ' '}${shown}`;
    });
    written.set(value, (text = lines.join('\n') || '{}'));
  }
  return text;
}

export function nodeText(node: PresentationNode): string {
  switch (node.type) {
    case 'pairs':
      return node.rows.map((cells) => cells.join(': ')).join('\n');
    case 'table':
      return [node.header, ...node.rows].map((cells) => cells.join('\t')).join('\n');
    case 'list':
      return node.items.join('\n');
    case 'image':
      return `${node.text} ${node.source}`;
    case 'artifact':
      return `${node.name} ${node.text}`;
    default:
      return node.text;
  }
}

/** What a row holds beyond its heading, and shows when unfolded. */
export const detailText = (row: Row): string =>
  [row.args, row.result].map(valueText).filter(Boolean).join('\n\n');

/** All of a row as text. */
export function rowText(row: Row): string {
  const heading = row.kind === 'trace' ? [row.origin, row.subject, row.text] : [row.text, row.subject];
  const body = [
    ...(row.nodes ?? []).map(nodeText),
    ...(row.changed ?? []).map(({ path }) => path),
    detailText(row),
  ];
  return [heading.filter(Boolean).join(' '), ...body].filter(Boolean).join('\n\n');
}

/** A row's text as it may leave the host. Colour codes can stand inside a secret, so it is masked without them too. */
export const copiedText = (node: RowNode, mask: Mask): string =>
  mask.whole(plain(rowText(maskedRow(node, mask))));
