/** Rows that report on the conversation and are not part of what is said. */
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { NoticeLevel, RowState } from '../../../src/conversation/rows';
import { Icon } from '../../parts/Icon';
import { Detail, Heading, Marker, stateLabel, type RowProps } from './parts';

const NOTICE_ICONS: Record<NoticeLevel, string> = {
  info: 'info',
  command: 'terminal',
  progress: 'pulse',
  warning: 'warning',
  error: 'error',
  protocol: 'bug',
};

export function Notice({ view: { text, origin, level = 'info' } }: RowProps): VNode {
  // Command output is aligned with spaces.
  const isAligned = level === 'command' || (level === 'info' && / {2}/.test(text));
  return (
    <>
      <span class={`gutter ${level}`}>
        <Icon name={NOTICE_ICONS[level]} />
      </span>
      <div class={`body plain ${level}${isAligned ? ' aligned' : ''}`}>
        {origin && <span class="badge">{origin}</span>}
        {text}
      </div>
    </>
  );
}

export function Answer({ view: { text, subject, state } }: RowProps): VNode {
  const outcome =
    state === 'done'
      ? t('Answered')
      : state === 'cancelled'
        ? t('Not answered')
        : stateLabel(state ?? 'unknown');
  return (
    <>
      <span class="gutter">
        <Icon name="shield" />
      </span>
      <div class="body plain">
        <span class="muted">{text} → </span>
        <strong>{subject ?? outcome}</strong>
        {subject !== undefined && state === 'failed' && <span class="outcome failed"> {t('(failed)')}</span>}
        {subject !== undefined && state === 'unknown' && <span class="muted"> {t('(unconfirmed)')}</span>}
      </div>
    </>
  );
}

export function Subagent(props: RowProps): VNode {
  const { text, subject, state } = props.view;
  const words: Partial<Record<RowState, string>> = {
    running: t('Started'),
    waiting: t('Suspended'),
    done: t('Finished'),
  };
  return (
    <>
      <Heading {...props}>
        <Marker state={state} />
        <strong>{text}</strong>
      </Heading>{' '}
      <span class="subject prose">{subject}</span>
      {state && <span class={`outcome ${state}`}>{words[state] ?? stateLabel(state)}</span>}
    </>
  );
}

export function Data(props: RowProps): VNode {
  const { origin, text, subject, state, expanded, result } = props.view;
  return (
    <>
      <Heading {...props}>
        <Marker state={state} />
        <span>
          <span class="badge">{origin}</span> {text}
        </span>
      </Heading>{' '}
      <span class="subject brief">{subject}</span>
      {expanded && (
        <div class="details">
          <Detail text={result} />
        </div>
      )}
    </>
  );
}

export function Trace({ view: { origin, subject, text } }: RowProps): VNode {
  return (
    <div class="body plain aligned">
      {subject && <span class="muted">[{subject}] </span>}
      <strong>{origin}</strong> {text}
    </div>
  );
}
