/** What people and models say. */
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../../src/conversation/text';
import { Markdown } from '../../markdown/Markdown';
import { Icon } from '../../parts/Icon';
import { query } from '../../store';
import { Figures, Heading, Marker, stateLabel, type RowProps } from './parts';

const isLong = (text: string): boolean => text.length > 700 || text.split('\n', 10).length > 9;

export function Input(props: RowProps): VNode {
  const { kind, text, origin, state, count, expanded } = props.view;
  const [whole, setWhole] = useState(false);
  const clamped = isLong(text) && !whole && !(props.current && query.value);
  const isOrdinary = state === undefined || state === 'running' || state === 'done';
  return (
    <>
      {kind === 'turn' ? (
        <Heading {...props} label={t('Turn: {0}', oneLine(text || (origin ?? ''), 60))} />
      ) : (
        <span class="gutter" title={t('Joined the running turn')}>
          <Icon name="indent" />
        </span>
      )}
      <div class={clamped ? 'said clamped' : 'said'}>
        {origin && <span class="badge">{origin}</span>}
        {text || (!origin && <span class="muted">{t('Started elsewhere')}</span>)}
        {expanded === false && count ? <span class="muted"> {t('({0} folded)', count)}</span> : null}
      </div>
      <Figures view={props.view} />
      {!isOrdinary && <span class={`outcome ${state}`}>{stateLabel(state)}</span>}
      {state !== 'done' && <Marker state={state} />}
      {isLong(text) && (
        <button type="button" class="link below" aria-expanded={!clamped} onClick={() => setWhole(clamped)}>
          {clamped ? t('Show more') : t('Show less')}
        </button>
      )}
    </>
  );
}

export function Reply({ view }: RowProps): VNode {
  return (
    <div class={view.usage === undefined ? 'body' : 'body figured'}>
      {view.partial && (
        <p class="muted">{t('Part of this reply was streamed while the panel was not connected.')}</p>
      )}
      <Markdown text={view.text} streaming={view.state === 'running'} />
      <Figures view={view} />
    </div>
  );
}

export function Reasoning(props: RowProps): VNode {
  const { text, state, expanded } = props.view;
  return (
    <>
      <Heading {...props}>{state === 'running' ? t('Thinking…') : t('Thought')}</Heading>
      {expanded && (
        <div class="details">
          <Markdown text={text} streaming={state === 'running'} />
        </div>
      )}
    </>
  );
}
