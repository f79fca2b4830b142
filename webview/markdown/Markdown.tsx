import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { MarkdownStream } from './stream';

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): VNode {
  const stream = useMemo(() => new MarkdownStream(), []);
  return <div class="markdown">{stream.draw(text, !streaming)}</div>;
}
