import type { Frame } from './frames';
import type { Mask } from './mask';
import { clip } from './text';
import { RowTree, type RowNode } from './tree';

type Entry = Extract<Frame, { type: 'trace' }>;

const JOURNAL_LENGTH = 20_000;
const ENTRY_LENGTH = 2_000;

const emptyRing = () => ({
  labels: [] as string[],
  tags: [] as string[],
  texts: [] as string[],
  streams: [] as (string | undefined)[],
});

/** The newest events in arrival order. They become rows only when somebody looks. */
export class Journal {
  /** A column for each field, so that an entry leaves the garbage collector no object to move. */
  #ring = emptyRing();
  readonly #tree = new RowTree();
  /** For each stream, its last line, if that ends in what may be the start of a secret. */
  readonly #unfinished = new Map<string | undefined, RowNode>();
  #count = 0;
  #drawn = 0;
  #maskVersion = 0;

  constructor(private readonly mask: Mask) {}

  add({ label, tag, text, stream }: Entry): void {
    const slot = this.#count++ % JOURNAL_LENGTH;
    this.#ring.labels[slot] = label;
    this.#ring.tags[slot] = tag;
    this.#ring.streams[slot] = stream;
    // A slice keeps its whole source alive; the clone does not.
    this.#ring.texts[slot] = text.length > ENTRY_LENGTH ? structuredClone(clip(text, ENTRY_LENGTH)) : text;
  }

  clear(): void {
    this.#ring = emptyRing();
    this.#count = 0;
    this.#undraw();
  }

  get tree(): RowTree {
    const tree = this.#tree;
    if (this.#maskVersion !== this.mask.version) this.#undraw();
    for (let at = Math.max(this.#drawn, this.#count - JOURNAL_LENGTH); at < this.#count; at++) this.#draw(at);
    this.#drawn = this.#count;
    while (tree.size > JOURNAL_LENGTH && tree.root.first) tree.remove(tree.root.first);
    return tree;
  }

  /** Pieces that may spell a secret between them share a line, where the mask can find it. */
  #draw(at: number): void {
    const slot = at % JOURNAL_LENGTH;
    const { labels, tags, texts, streams } = this.#ring;
    const stream = streams[slot];
    const node =
      this.#unfinished.get(stream) ??
      this.#tree.add({
        id: `trace:${at}`,
        kind: 'trace',
        origin: labels[slot],
        subject: tags[slot],
        text: '',
      });
    const text = node.row.text + (texts[slot] ?? '');
    const masked = stream === undefined ? '' : this.mask.whole(text);
    const partial = this.mask.clearLength(masked) < masked.length;
    this.#tree.update(node, { text, partial: partial || undefined });
    if (partial) this.#unfinished.set(stream, node);
    else this.#unfinished.delete(stream);
  }

  #undraw(): void {
    this.#tree.clear();
    this.#unfinished.clear();
    this.#drawn = 0;
    this.#maskVersion = this.mask.version;
  }
}
