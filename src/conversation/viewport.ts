import { Pieces, type Mask } from './mask';
import { hidesText, TEXT_LIMIT, viewOf, type RowView } from './rowView';
import { plain } from './text';
import type { RowNode, RowTree } from './tree';

const TAIL = 50;
const BEFORE_ANCHOR = 40;
const AFTER_ANCHOR = 80;

/** What changed in a page's window of rows since it was last told. */
export interface RowChanges {
  readonly put: readonly RowView[];
  readonly append: readonly (readonly [id: string, text: string])[];
  /** Present when rows came, went or moved. Rows that it does not name are dropped. */
  readonly window?: { readonly ids: readonly string[]; readonly atStart: boolean; readonly atEnd: boolean };
}

interface Sent {
  readonly node: RowNode;
  readonly revision: number;
  readonly length: number;
}

/**
 * One view's window on a tree: which rows are folded, where the reader is, and what the page
 * already has. Its cost depends on the window alone, never on the history.
 */
export class Viewport {
  /** The row that the reader is at. Without one the window follows the end. */
  anchor: string | undefined;
  readonly #toggled = new Set<string>();
  #sent = new Map<string, Sent>();
  #edges = '';
  #query = '';
  #maskVersion = 0;
  readonly #pieces: Pieces;

  constructor(private readonly mask: Mask) {
    this.#pieces = new Pieces(mask);
  }

  /** The page lost its rows. */
  forget(): void {
    this.#sent.clear();
    this.#edges = '';
  }

  setExpanded(node: RowNode, expanded: boolean): void {
    if (expanded === startsOpen(node)) this.#toggled.delete(node.row.id);
    else this.#toggled.add(node.row.id);
    this.#resend(node);
  }

  /** Unfolds whatever hides a row and moves the window to it. */
  reveal(node: RowNode, query: string): void {
    this.#query = query;
    for (let each = node; each.parent; each = each.parent) this.setExpanded(each, true);
    this.anchor = node.row.id;
  }

  /** The first or last row that is not hidden. */
  edge(tree: RowTree, side: 'first' | 'last'): string | undefined {
    const rows =
      side === 'first'
        ? this.#collect(tree.root.first, 1, this.#after)
        : this.#collect(this.#deepest(tree.root), 1, this.#before);
    return rows[0]?.row.id;
  }

  changes(tree: RowTree): RowChanges | undefined {
    const { nodes, atStart, atEnd } = this.#window(tree);
    const put: RowView[] = [];
    const append: [string, string][] = [];
    const sent = new Map<string, Sent>();
    const previousIds = this.#sent.keys();
    const edges = `${atStart} ${atEnd} ${nodes.length}`;
    let moved = edges !== this.#edges;
    const isRemasked = this.#maskVersion !== this.mask.version;
    this.#maskVersion = this.mask.version;

    for (const node of nodes) {
      const { id, text } = node.row;
      const expanded = this.#expanded(node);
      const length = hidesText(node.row, expanded) ? 0 : Math.min(text.length, TEXT_LIMIT + 1);
      // A call is drawn differently once it has company in its group.
      const revision = node.revision + (node.parent?.row.kind === 'tools' ? node.parent.revision : 0);
      const last = this.#sent.get(id);
      if (
        isRemasked ||
        last?.node !== node ||
        last.revision !== revision ||
        (length > TEXT_LIMIT && last.length !== length)
      ) {
        put.push(this.#view(node, expanded, length));
      } else if (length > last.length) {
        append.push([id, this.#pieces.next(id, plain(text.slice(last.length)))]);
      }
      sent.set(id, { node, revision, length });
      moved ||= previousIds.next().value !== id;
    }
    this.#sent = sent;
    this.#edges = edges;
    if (!moved && put.length === 0 && append.length === 0) return undefined;
    return { put, append, window: moved ? { ids: [...sent.keys()], atStart, atEnd } : undefined };
  }

  /** The end of a text that is streaming waits for its next piece, if it may be the start of a secret. */
  #view(node: RowNode, expanded: boolean | undefined, length: number): RowView {
    const { id, kind, state, text } = node.row;
    const view = viewOf(node, depthOf(node), expanded, this.#query, this.mask);
    const streams = state === 'running' && (kind === 'reply' || kind === 'reasoning');
    this.#pieces.rest(id);
    return streams && length > 0 && length <= TEXT_LIMIT
      ? { ...view, text: this.#pieces.next(id, plain(text)) }
      : view;
  }

  #resend(node: RowNode): void {
    const sent = this.#sent.get(node.row.id);
    if (sent) this.#sent.set(node.row.id, { ...sent, revision: -1 });
  }

  #window(tree: RowTree): { nodes: RowNode[]; atStart: boolean; atEnd: boolean } {
    let anchor = tree.get(this.anchor);
    for (let each = anchor?.parent; each; each = each.parent) if (!this.#entered(each)) anchor = each;
    const room = anchor ? BEFORE_ANCHOR : TAIL;
    const before = this.#collect(
      anchor ? this.#before(anchor) : this.#deepest(tree.root),
      room + 1,
      this.#before,
    );
    const after = this.#collect(anchor, AFTER_ANCHOR + 1, this.#after);
    return {
      nodes: [...before.slice(0, room).reverse(), ...after.slice(0, AFTER_ANCHOR)],
      atStart: before.length <= room,
      atEnd: after.length <= AFTER_ANCHOR,
    };
  }

  #collect(
    start: RowNode | undefined,
    count: number,
    step: (node: RowNode) => RowNode | undefined,
  ): RowNode[] {
    const nodes: RowNode[] = [];
    for (let node = start; node?.parent && nodes.length < count; node = step(node)) {
      if (this.#shows(node)) nodes.push(node);
    }
    return nodes;
  }

  readonly #after = (node: RowNode): RowNode | undefined =>
    (this.#entered(node) ? node.first : undefined) ?? node.afterSubtree;

  readonly #before = (node: RowNode): RowNode | undefined =>
    node.previous ? this.#deepest(node.previous) : node.parent;

  #deepest(node: RowNode): RowNode {
    return node.last && this.#entered(node) ? this.#deepest(node.last) : node;
  }

  /** A folded group of calls is still walked, because a running call always shows. */
  #entered(node: RowNode): boolean {
    return !node.parent || node.row.kind === 'tools' || this.#expanded(node) !== false;
  }

  #shows(node: RowNode): boolean {
    const { row, parent } = node;
    if (row.kind === 'reply' || row.kind === 'reasoning') return row.text !== '';
    // A group of one is just its call.
    if (row.kind === 'tools') return node.first !== node.last;
    if (parent?.row.kind !== 'tools' || parent.first === parent.last) return true;
    return row.state === 'running' || row.state === 'waiting' || this.#expanded(parent) === true;
  }

  #expanded(node: RowNode): boolean | undefined {
    const { kind, id, result } = node.row;
    const folds =
      startsOpen(node) || kind === 'tools' || kind === 'tool' || kind === 'reasoning' || result !== undefined;
    return folds ? startsOpen(node) !== this.#toggled.has(id) : undefined;
  }
}

const startsOpen = ({ row }: RowNode): boolean => row.kind === 'turn' || row.kind === 'subagent';

function depthOf({ parent }: RowNode): number {
  if (!parent?.parent) return 0;
  return depthOf(parent) + (parent.row.kind === 'tools' && parent.first === parent.last ? 0 : 1);
}
