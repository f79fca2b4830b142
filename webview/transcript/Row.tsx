import { useComputed, type Signal } from '@preact/signals';
import { t } from '@vscode/l10n';
import type { FunctionComponent, VNode } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import type { RowKind } from '../../src/conversation/rows';
import type { RowView } from '../../src/conversation/rowView';
import { send } from '../host';
import { cursor } from '../store';
import { Changes, Tool, Tools } from './kinds/calls';
import { Input, Reasoning, Reply } from './kinds/messages';
import { Answer, Data, Notice, Subagent, Trace } from './kinds/notes';
import { Presentation } from './kinds/Presentation';
import type { RowProps } from './kinds/parts';
import { setInSight } from './rows';

const KINDS: Record<RowKind, FunctionComponent<RowProps>> = {
  turn: Input,
  message: Input,
  reasoning: Reasoning,
  reply: Reply,
  tools: Tools,
  tool: Tool,
  changes: Changes,
  answer: Answer,
  presentation: Presentation,
  subagent: Subagent,
  data: Data,
  notice: Notice,
  trace: Trace,
};

/** Deeper rows keep this indent, so that their text keeps some width. */
const MAX_INDENT = 6;

export function Row({ row, fold }: { row: Signal<RowView>; fold: (id: string) => void }): VNode {
  const view = row.value;
  const { id, kind, state, depth } = view;
  const element = useRef<HTMLDivElement>(null);
  const current = useComputed(() => cursor.value === id).value;
  const [error] = useErrorBoundary() as [unknown, unknown];
  const streams = state === 'running' && (kind === 'reply' || kind === 'reasoning');
  useLayoutEffect(
    () => (streams && element.current ? drawOnlyInSight(id, element.current) : undefined),
    [streams],
  );

  const Kind = KINDS[kind];
  return (
    <div
      ref={element}
      class={`row ${kind} depth-${Math.min(depth, MAX_INDENT)}${current ? ' current' : ''}`}
      data-row={id}
      data-state={state}
      tabIndex={-1}
    >
      {error ? (
        <div class="body plain">
          <p class="muted">{t('This row could not be drawn. Its text follows.')}</p>
          {view.text}
        </div>
      ) : (
        <Kind view={view} current={current} fold={fold} />
      )}
      {view.clipped && (
        <button type="button" class="link below" onClick={() => send({ type: 'showRow', id })}>
          {t('Shortened here. Open it whole in the editor')}
        </button>
      )}
    </div>
  );
}

function drawOnlyInSight(id: string, element: Element): () => void {
  const observer = new IntersectionObserver((entries) =>
    setInSight(id, entries.at(-1)?.isIntersecting ?? true),
  );
  observer.observe(element);
  return () => {
    observer.disconnect();
    setInSight(id, true);
  };
}
