import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { MarkdownStream } from './stream';

/** Nearly every element needs one of these characters, so their count bounds the page's work. */
const MARKUP = /[\n`*_~|$<>[/]/g;
const MAX_MARKUP = 20_000;

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): VNode {
  const [stream, markupIn] = useMemo(() => [new MarkdownStream(), markupCounter()] as const, []);
  if (markupIn(text) <= MAX_MARKUP) return <div class="markdown">{stream.draw(text, !streaming)}</div>;
  return (
    <div class="markdown">
      <p class="muted">{t('This has too much markup to draw, so it shows as plain text.')}</p>
      <div class="plain">{text}</div>
    </div>
  );
}

/** Counts only what has been appended since the last call. */
function markupCounter(): (text: string) => number {
  let [counted, count] = ['', 0];
  return (text) => {
    if (!text.startsWith(counted)) [counted, count] = ['', 0];
    count += text.slice(counted.length).match(MARKUP)?.length ?? 0;
    counted = text;
    return count;
  };
}
