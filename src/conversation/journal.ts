import type { Frame } from './frames';
import { clip } from './text';
import { RowTree } from './tree';

type Entry = Extract<Frame, { type: 'trace' }>;

export const JOURNAL_LENGTH = 20_000;
const ENTRY_LENGTH = 2_000;

/** The newest events in arrival order. They become rows only when somebody looks. */
export class Journal {
  readonly #ring: Entry[] = [];
  readonly #tree = new RowTree();
  #count = 0;
  #drawn = 0;

  add(entry: Entry): void {
    // A slice keeps its whole source alive; the clone does not.
    this.#ring[this.#count++ % JOURNAL_LENGTH] =
      entry.text.length > ENTRY_LENGTH
        ? { ...entry, text: structuredClone(clip(entry.text, ENTRY_LENGTH)) }
        : entry;
  }

  get tree(): RowTree {
    const tree = this.#tree;
    for (let at = Math.max(this.#drawn, this.#count - JOURNAL_LENGTH); at < this.#count; at++) {
      const entry = this.#ring[at % JOURNAL_LENGTH];
      if (entry)
        tree.add({
          id: `trace:${at}`,
          kind: 'trace',
          origin: entry.label,
          subject: entry.tag,
          text: entry.text,
        });
    }
    this.#drawn = this.#count;
    while (tree.size > JOURNAL_LENGTH && tree.root.first) tree.remove(tree.root.first);
    return tree;
  }
}
