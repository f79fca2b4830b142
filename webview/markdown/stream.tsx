import type { ComponentChild } from 'preact';
import { draw } from './draw';
import { Groups } from './groups';
import { parse, type Node } from './parse';
import { isSeries, partsOf, SeriesView } from './series';

/** A line whose meaning can depend on later ones, up to the next blank: a link definition or math. */
const LOOKS_AHEAD = /^[\s>*+\d.)-]*(?:\[(?:[^\]\\]|\\.)*(?:\]:|\\?$)|\$\$|\\\[)/;

/** A list or table that is still growing, and whose earlier parts are drawn for good. */
interface Series {
  readonly block: Node;
  /** Where its source begins. */
  readonly start: number;
  /** What the rest of its source needs in front of it: a table's two heading lines. */
  readonly head: string;
  readonly loose: boolean;
  readonly view: SeriesView;
}

/**
 * Draws Markdown that grows at its end. Blocks, list items and table rows that no later text can
 * change are frozen, so an update parses and diffs only what follows them. The finished result is
 * the same as that of the whole text drawn at once. Lines end in "\n" alone.
 */
export class MarkdownStream {
  #text = '';
  #done = false;
  #blocks = blockGroups();
  #series: Series | undefined;
  /** Where the source that is not frozen begins. */
  #offset = 0;
  /** How much of the text has been examined for freezing. */
  #examined = 0;
  /** A definition can make links of text that was frozen long before. */
  #definesLinks = false;

  draw(text: string, done: boolean): ComponentChild[] {
    if (!text.startsWith(this.#text) || (this.#done && text !== this.#text)) this.#restart();
    this.#text = text;
    if (done && !this.#done) this.#finish();
    if (this.#done) return this.#blocks.with();

    const wholeLines = text.lastIndexOf('\n') + 1;
    if (wholeLines > this.#examined) this.#freeze((this.#examined = wholeLines));
    return this.#blocks.with(
      this.#parseRest(text.length).map((block, index) => this.#drawBlock(block, index, false)),
    );
  }

  #restart(): void {
    this.#blocks = blockGroups();
    this.#series = undefined;
    this.#offset = this.#examined = 0;
    this.#done = this.#definesLinks = false;
  }

  #finish(): void {
    let blocks = this.#parseChecked(this.#text.length);
    if (this.#definesLinks && this.#offset > 0) {
      this.#restart();
      blocks = this.#parseRest(this.#text.length);
    }
    blocks.forEach((block, index) => this.#blocks.add(this.#drawBlock(block, index, true)));
    this.#done = true;
  }

  #freeze(end: number): void {
    const blocks = this.#parseChecked(end);
    const head = this.#series?.head ?? '';
    const lines = (head + this.#text.slice(this.#offset, end)).split('\n');
    const origin = this.#offset - head.length;
    const offsetOf = (node: Node): number =>
      lines.slice(0, lineOf(node)).reduce((sum, line) => sum + line.length + 1, origin);

    const cuts = cutsIn(lines);
    const cut = lastCut(blocks, cuts);
    const open = blocks[cut];
    if (!open) return;
    if (cut > 0) {
      blocks.slice(0, cut).forEach((block, index) => this.#blocks.add(this.#drawBlock(block, index, true)));
      this.#series = undefined;
      this.#offset = offsetOf(open);
    }

    const parts = isSeries(open) && cut === blocks.length - 1 && cuts[lineOf(open)] ? partsOf(open) : [];
    const partCut = lastCut(parts, cuts);
    const openPart = parts[partCut];
    const isTable = open.token.tag === 'table';
    const loose = this.#series?.loose || (!isTable && looseness(open));
    if (partCut === 0 || !openPart || loose === undefined) return;
    this.#series ??= {
      block: open,
      start: this.#offset,
      head: isTable ? `${lines.slice(lineOf(open), lineOf(open) + 2).join('\n')}\n` : '',
      loose,
      view: new SeriesView(open, draw),
    };
    this.#series.view.add(parts.slice(0, partCut), true);
    this.#offset = offsetOf(openPart);
  }

  /** Parses the rest, and goes back to the start of a list if the rest shows that its frozen items are wrong. */
  #parseChecked(end: number): Node[] {
    const blocks = this.#parseRest(end);
    const series = this.#series;
    const [first] = blocks;
    if (
      !series ||
      (first && continues(series, first) && (series.head || series.loose || looseness(first) === false))
    )
      return blocks;
    this.#offset = series.start;
    this.#series = undefined;
    return this.#parseRest(end);
  }

  #parseRest(end: number): Node[] {
    const series = this.#series;
    const { blocks, definesLinks } = parse((series?.head ?? '') + this.#text.slice(this.#offset, end));
    this.#definesLinks ||= definesLinks;
    if (series?.loose && blocks[0]) for (const { token } of paragraphsOf(blocks[0])) token.hidden = false;
    return blocks;
  }

  #drawBlock(block: Node, index: number, final: boolean): ComponentChild {
    const series = this.#series;
    if (!series || index > 0) return draw(block, final);
    const parts = continues(series, block) ? partsOf(block) : [];
    if (final) series.view.add(parts, true);
    return series.view.with(final ? [] : parts);
  }
}

const blockGroups = (): Groups =>
  new Groups((children, key, full) => (
    <div key={key} class={full ? 'blocks full' : 'blocks'}>
      {children}
    </div>
  ));

const lineOf = ({ token }: Node): number => token.map?.[0] ?? 0;

/** For each line, whether what precedes it is final, given only whole lines. */
function cutsIn(lines: readonly string[]): boolean[] {
  let pending = false;
  return lines.map((line) => {
    const isCut = !pending;
    pending = !/^[ \t]*$/.test(line) && (pending || LOOKS_AHEAD.test(line));
    return isCut;
  });
}

/** How many of the nodes are final. The last never is. */
const lastCut = (nodes: readonly Node[], cuts: readonly boolean[]): number =>
  Math.max(
    0,
    nodes.findLastIndex((node) => cuts[lineOf(node)]),
  );

const continues = ({ block }: Series, { token }: Node): boolean =>
  token.tag === block.token.tag && token.markup === block.token.markup;

const paragraphsOf = (list: Node): Node[] =>
  list.children.flatMap((item) => item.children.filter(({ token }) => token.type === 'paragraph_open'));

/** Only its paragraphs tell whether a list is loose; without any, it is not known. */
function looseness(list: Node): boolean | undefined {
  const [paragraph] = paragraphsOf(list);
  return paragraph && !paragraph.token.hidden;
}
