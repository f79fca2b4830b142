import { literalPattern } from '../../src/conversation/text';

const MAX_PER_ROW = 500;

/** Marks the matches in the rows that are drawn, and returns the one that find is at. */
export function markMatches(query: string, row: string | undefined, occurrence: number): Range | undefined {
  const [all, current] = [new Highlight(), new Highlight()];
  let chosen: Range | undefined;
  for (const element of query ? document.querySelectorAll<HTMLElement>('[data-row]') : []) {
    const ranges = rangesIn(element, literalPattern(query, 'gi'));
    for (const range of ranges) all.add(range);
    if (element.dataset.row === row) chosen = ranges[occurrence] ?? ranges.at(-1);
  }
  if (chosen) current.add(chosen);
  CSS.highlights.set('match', all).set('current-match', current);
  return chosen;
}

/** A match can run across elements, as in coloured code. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const lengthOf = (node: Node): number => node.nodeValue?.length ?? 0;
  let start = 0;
  const place = (offset: number, isEnd: boolean): [Node, number] => {
    while (start + lengthOf(walker.currentNode) < offset + (isEnd ? 0 : 1)) {
      start += lengthOf(walker.currentNode);
      walker.nextNode();
    }
    return [walker.currentNode, offset - start];
  };
  const ranges: Range[] = [];
  for (const { index, 0: text } of element.textContent.matchAll(pattern)) {
    const range = new Range();
    range.setStart(...place(index, false));
    range.setEnd(...place(index + text.length, true));
    if (ranges.push(range) >= MAX_PER_ROW) break;
  }
  return ranges;
}
