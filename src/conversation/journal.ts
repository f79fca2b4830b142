import type { Frame } from './frames';
import { clip } from './text';
import { RowTree } from './tree';

type Entry = Extract<Frame, { type: 'trace' }>;

const JOURNAL_LENGTH = 20_000;
const ENTRY_LENGTH = 2_000;

/** The newest events in arrival order. They become rows only when somebody looks. */
export class Journal {
  /** A column for each field, so that an entry leaves the garbage collector no object to move. */
  readonly #ring = { labels: [] as string[], tags: [] as string[], texts: [] as string[] };
  readonly #tree = new RowTree();
  #count = 0;
  #drawn = 0;

  add({ label, tag, text }: Entry): void {
    const slot = this.#count++ % JOURNAL_LENGTH;
    this.#ring.labels[slot] = label;
    this.#ring.tags[slot] = tag;
    // A slice keeps its whole source alive; the clone does not.
    this.#ring.texts[slot] = text.length > ENTRY_LENGTH ? structuredClone(clip(text, ENTRY_LENGTH)) : text;
  }

  get tree(): RowTree {
    const tree = this.#tree;
    const { labels, tags, texts } = this.#ring;
    for (let at = Math.max(this.#drawn, this.#count - JOURNAL_LENGTH); at < this.#count; at++) {
      const slot = at % JOURNAL_LENGTH;
      tree.add({
        id: `trace:${at}`,
        kind: 'trace',
        origin: labels[slot],
        subject: tags[slot],
        text: texts[slot] ?? '',
      });
    }
    this.#drawn = this.#count;
    while (tree.size > JOURNAL_LENGTH && tree.root.first) tree.remove(tree.root.first);
    return tree;
  }
}
