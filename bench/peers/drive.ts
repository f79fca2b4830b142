import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

/** Mounts a peer in a scroller that is pinned to its end. `view(text, done)` gives its element. */
export function mount(view) {
  const scroller = document.body.appendChild(document.createElement('div'));
  const content = scroller.appendChild(document.createElement('div'));
  scroller.style.cssText = 'height:100vh;overflow:auto;font:13px/20px sans-serif';
  new ResizeObserver(() => (scroller.scrollTop = scroller.scrollHeight)).observe(content);
  const root = createRoot(content);
  const draw = (text, done) => flushSync(() => root.render(view(text, done)));

  /** Streams a chunk a frame; with an `interval`, draws that often what sixty chunks a second have brought. */
  window.play = async ({ text, chunk, interval }) => {
    const step = interval ? (chunk * interval * 60) / 1000 : chunk;
    const start = performance.now();
    for (let count = 1; count * step < text.length; count++) {
      await new Promise((next) =>
        interval
          ? setTimeout(next, start + count * interval - performance.now())
          : requestAnimationFrame(next),
      );
      draw(text.slice(0, count * step), false);
    }
    draw(text, true);
  };
  return draw;
}
