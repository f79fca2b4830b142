import type { ComponentChild, VNode } from 'preact';
import { GROUP_SIZE, Groups } from './groups';
import type { Node } from './parse';

/** Bounds, in characters, on a long table's columns. */
const [NARROWEST, WIDEST_WORD, WIDEST] = [4, 24, 60];

/** A list or a table: a block whose parts can be finished one by one. */
export const isSeries = ({ token }: Node): boolean =>
  token.tag === 'ul' || token.tag === 'ol' || token.tag === 'table';

export const partsOf = ({ token, children }: Node): Node[] =>
  token.tag === 'table' ? (children[1]?.children ?? []) : children;

/**
 * Draws a list or table whose parts come a few at a time. A long one is laid out group by group,
 * so that a new part costs the same however many came before it.
 */
export class SeriesView {
  readonly #groups = new Groups((children, key, full) => this.#group(children, key, full));
  /** The parts of the first group. */
  readonly #first: Node[] = [];
  readonly #head: ComponentChild;
  #columns: string | undefined;

  constructor(
    private readonly block: Node,
    private readonly draw: (node: Node, final: boolean) => ComponentChild,
  ) {
    const [head] = block.children;
    this.#head = block.token.tag === 'table' && head && draw(head, true);
  }

  /** Adds parts that will not be drawn again. */
  add(parts: readonly Node[], final: boolean): void {
    for (const part of parts) {
      if (this.#first.length < GROUP_SIZE) this.#first.push(part);
      this.#groups.add(this.draw(part, final));
    }
  }

  /** The whole, ending in parts that may still change. */
  with(live: readonly Node[]): VNode {
    const groups = this.#groups.with(live.map((part) => this.draw(part, false)));
    const isLong = this.#first.length === GROUP_SIZE;
    if (this.block.token.tag !== 'table') {
      // To assistive technology the groups are one list.
      return (
        <div role="list" class="list">
          {groups}
        </div>
      );
    }
    if (isLong) this.#columns ??= columnsFor([...(this.block.children[0]?.children ?? []), ...this.#first]);
    return (
      <div class={isLong ? 'table long' : 'table'} style={this.#columns} tabIndex={0}>
        <table>
          {this.#head}
          {groups}
        </table>
      </div>
    );
  }

  #group(children: ComponentChild[], key: number, full: boolean): VNode {
    const { token } = this.block;
    const shared = { class: full ? 'parts full' : 'parts', children };
    if (token.tag === 'table') return <tbody key={key} {...shared} />;
    if (token.tag === 'ul') return <ul key={key} role="none" {...shared} />;
    return (
      <ol key={key} role="none" start={Number(token.attrGet('start') ?? 1) + key * GROUP_SIZE} {...shared} />
    );
  }
}

const textOf = ({ token, children }: Node): string =>
  children.length > 0 ? children.map(textOf).join('') : token.content;

/** Fixes a long table's column widths by its first rows. */
function columnsFor(rows: readonly Node[]): string {
  const columns = (rows[0]?.children ?? []).map((_, index) => {
    const texts = rows.map(({ children }) => (children[index] ? textOf(children[index]) : ''));
    const longest = (pieces: readonly string[], limit: number): number =>
      Math.min(
        pieces.reduce((most, { length }) => Math.max(most, length), NARROWEST),
        limit,
      );
    return {
      least:
        longest(
          texts.flatMap((text) => text.split(' ')),
          WIDEST_WORD,
        ) + 3,
      share: longest(texts, WIDEST),
    };
  });
  const width = columns.reduce((sum, { least }) => sum + least, 0);
  // Later rows may be longer than these, so the table gets room to spare.
  const roomy = columns.reduce((sum, { least, share }) => sum + Math.max(least, 2 * share), 0);
  return `max-width:${roomy}ch;--columns:${columns.map(({ least, share }) => `minmax(${least}ch,${share}fr)`).join(' ')};--width:${width}ch`;
}
