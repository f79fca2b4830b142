import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { errorText, oneLine } from '../../src/conversation/text';
import { CodeBlock } from './CodeBlock';

let diagrams = 0;

/** A Mermaid diagram as an image, in which nothing can run, load or be clicked. It is drawn once it is in sight. */
export function Diagram({ source }: { source: string }): VNode {
  const [result, setResult] = useState<{ image?: string; error?: string }>({});
  const [isDark, setDark] = useState(themeIsDark);
  useEffect(() => {
    const observer = new MutationObserver(() => setDark(themeIsDark()));
    observer.observe(document.body, { attributeFilter: ['class'] });
    return () => observer.disconnect();
  }, []);
  const frame = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setSeen(true),
    );
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (!seen) return;
    drawDiagram(source, isDark).then(
      (image) => setResult({ image }),
      (error: unknown) => setResult({ error: oneLine(errorText(error).split('\n', 1)[0] ?? '') }),
    );
  }, [source, isDark, seen]);

  const code = <CodeBlock code={source} language="mermaid" />;
  return (
    <div class="diagram" ref={frame}>
      {result.error && <p class="muted">{t('The diagram could not be drawn: {0}', result.error)}</p>}
      {result.image ? (
        <>
          <img src={result.image} alt={t('Diagram')} />
          <details>
            <summary>{t('Source')}</summary>
            {code}
          </details>
        </>
      ) : (
        code
      )}
    </div>
  );
}

const themeIsDark = (): boolean => !/vscode-(?:high-contrast-)?light/.test(document.body.className);

async function drawDiagram(source: string, isDark: boolean): Promise<string> {
  const { default: mermaid } = await import('mermaid');
  // Mermaid measures its text in the live page, so a diagram may not bring styles or HTML of its own.
  const fixed = {
    securityLevel: 'strict',
    htmlLabels: false,
    themeCSS: '',
    fontFamily: 'sans-serif',
    startOnLoad: false,
    suppressErrorRendering: true,
    maxTextSize: 20_000,
    maxEdges: 300,
  } as const;
  mermaid.initialize({
    ...fixed,
    secure: ['secure', ...Object.keys(fixed)],
    theme: isDark ? 'dark' : 'neutral',
  });
  const { svg } = await mermaid.render(`diagram-${diagrams++}`, source);
  // An image has no size of its own while its width is "100%".
  const width = /viewBox="\S+ \S+ ([\d.]+)/.exec(svg)?.[1] ?? '600';
  const sized = svg.replace('width="100%"', `width="${width}"`).replaceAll('&nbsp;', '&#160;');
  return `data:image/svg+xml,${encodeURIComponent(sized)}`;
}
