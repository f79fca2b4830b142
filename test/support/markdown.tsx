import { render } from 'preact';
import { vi } from 'vitest';
import { Markdown } from '../../webview/markdown/Markdown';

vi.stubGlobal('acquireVsCodeApi', () => ({ postMessage() {}, getState() {}, setState() {} }));

/** The element that a reply is after it has streamed in `pieces`; one piece is drawn whole. */
export function drawn(pieces) {
  const root = document.createElement('div');
  let text = '';
  for (const piece of pieces.length > 1 ? pieces : [])
    render(<Markdown text={(text += piece)} streaming />, root);
  render(<Markdown text={pieces.join('')} />, root);
  return root.firstElementChild;
}

/** An element as nested arrays, without what depends on the order of updates: attribute order and text node bounds. */
export function shape(node) {
  if (node.nodeType === 3) return node.data;
  const children = [];
  for (const child of [...node.childNodes].map(shape)) {
    if (typeof child === 'string' && typeof children.at(-1) === 'string')
      children.push(children.pop() + child);
    else if (child !== '') children.push(child);
  }
  return [
    node.localName,
    Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value])),
    ...children,
  ];
}
