import type { Row, RowPatch } from './rows';

export class RowNode {
  parent: RowNode | undefined;
  previous: RowNode | undefined;
  next: RowNode | undefined;
  first: RowNode | undefined;
  last: RowNode | undefined;
  /** Counts every change but appended text, so a reader can tell an append from a rewrite. */
  revision = 0;

  constructor(readonly row: Row) {}

  get children(): RowNode[] {
    const children: RowNode[] = [];
    for (let child = this.first; child; child = child.next) children.push(child);
    return children;
  }

  /** The next node in reading order that is not inside this one. */
  get afterSubtree(): RowNode | undefined {
    return this.next ?? this.parent?.afterSubtree;
  }

  /** The turn that this node is, or is inside. */
  get turn(): RowNode | undefined {
    return this.row.kind === 'turn' ? this : this.parent?.turn;
  }

  descendants(): RowNode[] {
    const found: RowNode[] = [];
    const end = this.afterSubtree;
    for (let node = this.first; node && node !== end; node = node.first ?? node.afterSubtree) {
      found.push(node);
    }
    return found;
  }
}

/** Rows in reading order. Linked, so that no change costs more in a long history. */
export class RowTree {
  readonly root = new RowNode({ id: '', kind: 'notice', text: '' });
  readonly #nodes = new Map<string, RowNode>();

  get size(): number {
    return this.#nodes.size;
  }

  get lastTurn(): RowNode | undefined {
    let node = this.root.last;
    while (node && node.row.kind !== 'turn') node = node.previous;
    return node;
  }

  get(id: string | undefined): RowNode | undefined {
    return id === undefined ? undefined : this.#nodes.get(id);
  }

  add(row: Row, parent: RowNode = this.root, before?: RowNode): RowNode {
    const node = new RowNode(row);
    const next = before ?? (parent.last?.row.kind === 'changes' ? parent.last : undefined);
    node.parent = parent;
    node.next = next;
    node.previous = next ? next.previous : parent.last;
    if (node.previous) node.previous.next = node;
    else parent.first = node;
    if (next) next.previous = node;
    else parent.last = node;
    parent.revision++;
    this.#nodes.set(row.id, node);
    return node;
  }

  update(node: RowNode, patch: RowPatch): void {
    Object.assign(node.row, patch);
    node.revision++;
    if (node.parent?.row.kind === 'tools') node.parent.revision++;
  }

  remove(node: RowNode): void {
    const { parent, previous, next } = node;
    if (!parent) return;
    for (const gone of [node, ...node.descendants()]) this.#nodes.delete(gone.row.id);
    if (previous) previous.next = next;
    else parent.first = next;
    if (next) next.previous = previous;
    else parent.last = previous;
    parent.revision++;
    node.parent = node.previous = node.next = undefined;
  }

  clear(): void {
    this.#nodes.clear();
    this.root.first = this.root.last = undefined;
  }
}
