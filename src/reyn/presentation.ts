import { t } from '@vscode/l10n';
import type { PresentationNode } from '../conversation/rows';
import { plain } from '../conversation/text';
import { asList, asObject, asString, asText, type JsonObject } from '../json';

const leaf = (value: unknown): string => plain(asText(value));

export function readNodes(nodes: unknown): PresentationNode[] {
  return asList(nodes).flatMap((value) => {
    const node = typeof value === 'string' ? { text: value } : asObject(value);
    const tail = leaf(node.truncation_tail);
    return tail ? [readNode(node), { type: 'text', text: tail }] : readNode(node);
  });
}

function readNode(node: JsonObject): PresentationNode {
  switch (node.component) {
    case 'text':
    case 'markdown':
    case 'diff':
      return { type: node.component, text: leaf(node.text) };
    case 'code':
      return { type: 'code', text: leaf(node.text), language: leaf(node.language) };
    case 'keyvalue':
      return {
        type: 'pairs',
        rows: asList(node.rows)
          .map(asObject)
          .map((row) => [leaf(row.label), leaf(row.value)]),
      };
    case 'table': {
      const columns = asList(node.columns).map(asObject);
      const length = columns.reduce((longest, column) => Math.max(longest, asList(column.cells).length), 0);
      const rows = Array.from({ length }, (_, index) =>
        columns.map((column) => leaf(asList(column.cells)[index])),
      );
      return { type: 'table', header: columns.map((column) => leaf(column.header)), rows };
    }
    case 'list':
      return { type: 'list', items: asList(node.items).map(leaf) };
    case 'image':
      return { type: 'image', source: leaf(node.src), text: leaf(node.alt) };
    case 'artifact': {
      if (node.error) return { type: 'text', text: t('An artifact is not available: {0}', leaf(node.error)) };
      const { ref, inline } = asObject(node.body);
      const mediaType = leaf(node.media_type);
      return {
        type: 'artifact',
        name: leaf(node.name) || mediaType,
        text: leaf(node.description),
        mediaType,
        ref: asString(ref),
        inline: inline === undefined ? undefined : leaf(inline),
      };
    }
    default:
      return { type: 'text', text: leaf(node.text ?? node) };
  }
}
