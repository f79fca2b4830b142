/** What the kinds of row are made of. */
import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { RowState } from '../../../src/conversation/rows';
import type { RowView } from '../../../src/conversation/rowView';
import { count, duration, UNKNOWN } from '../../parts/figures';
import { Icon } from '../../parts/Icon';
import { panel } from '../../store';

export interface RowProps {
  readonly view: RowView;
  /** The cursor is on it. */
  readonly current: boolean;
  readonly fold: (id: string) => void;
}

const ICONS: Record<RowState, string> = {
  running: 'loading',
  waiting: 'debug-pause',
  done: 'check',
  failed: 'error',
  cancelled: 'circle-slash',
  abandoned: 'debug-stop',
  unknown: 'question',
  truncated: 'debug-disconnect',
  broken: 'warning',
};

export function stateLabel(state: RowState): string {
  return {
    running: t('Running'),
    waiting: t('Waiting'),
    done: t('Done'),
    failed: t('Failed'),
    cancelled: t('Cancelled'),
    abandoned: t('Stop unconfirmed'),
    unknown: t('Outcome unknown'),
    truncated: t('Cut off'),
    broken: t('Broke the protocol'),
  }[state];
}

export function Marker({ state }: { state: RowState | undefined }): VNode | null {
  if (!state || !panel.showMarkers.value) return null;
  return (
    <i
      class={`marker ${state} codicon codicon-${ICONS[state]}`}
      role="img"
      aria-label={stateLabel(state)}
      title={stateLabel(state)}
    />
  );
}

/** A row's heading, which folds it if it folds at all. */
export function Heading({
  view,
  fold,
  label,
  children,
}: RowProps & { label?: string; children?: ComponentChildren }): VNode {
  if (view.expanded === undefined) return <span class="heading fixed">{children}</span>;
  return (
    <button
      type="button"
      class="heading"
      aria-expanded={view.expanded}
      aria-label={label}
      onClick={() => fold(view.id)}
    >
      <Icon name={view.expanded ? 'chevron-down' : 'chevron-right'} />
      {children}
    </button>
  );
}

export function Figures({
  view: { usage, elapsed, startedAt, state, restored },
}: {
  view: RowView;
}): VNode | null {
  const running = state === 'running' && startedAt !== undefined;
  if (restored || (usage === undefined && elapsed === undefined && !running) || !panel.showFigures.value)
    return null;
  return (
    <span class="facts">
      {usage === null && <span title={t('Tokens are not known')}>{UNKNOWN}</span>}
      {usage && (
        <span
          title={t('{0} tokens in, {1} out', usage.input, usage.output)}
        >{`↑${count(usage.input)} ↓${count(usage.output)}`}</span>
      )}
      {running ? <Clock since={startedAt} /> : elapsed !== undefined && <span>{duration(elapsed)}</span>}
    </span>
  );
}

function Clock({ since }: { since: number }): VNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1_000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - since) / 1_000);
  return <span>{seconds > 0 ? duration(seconds * 1_000) : ''}</span>;
}

export function Diff({ text }: { text: string }): VNode {
  return (
    <pre class="diff">
      {text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => (
          <span
            class={line.startsWith('+') ? 'plus' : line.startsWith('-') ? 'minus' : undefined}
          >{`${line}\n`}</span>
        ))}
    </pre>
  );
}

export const Detail = ({ label, text }: { label?: string; text: string | undefined }): VNode | null =>
  text ? (
    <>
      {label && <div class="label">{label}</div>}
      <pre tabIndex={0}>{text}</pre>
    </>
  ) : null;
