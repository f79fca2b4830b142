import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Math as MathML, which needs no fonts of its own. The source shows until it is drawn, and if it cannot be. */
export function Formula({ tex, source, block }: { tex: string; source: string; block: boolean }): VNode {
  const target = useRef<HTMLSpanElement>(null);
  const [drawn, setDrawn] = useState(false);
  useLayoutEffect(() => {
    let current = true;
    import('katex')
      .then(({ default: katex }) => {
        if (!current || !target.current) return;
        katex.render(tex, target.current, {
          output: 'mathml',
          displayMode: block,
          strict: 'ignore',
          maxSize: 20,
        });
        setDrawn(true);
      })
      .catch(() => setDrawn(false));
    return () => void (current = false);
  }, [tex, block]);
  return (
    <span class={block ? 'formula block' : 'formula'}>
      <span ref={target} hidden={!drawn} />
      {!drawn && source}
    </span>
  );
}
