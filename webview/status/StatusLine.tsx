import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { linkLabel } from '../../src/conversation/labels';
import type { Status } from '../../src/conversation/status';
import { oneLine } from '../../src/conversation/text';
import { send } from '../host';
import { count, dollars, percent, UNKNOWN } from '../parts/figures';
import { Icon } from '../parts/Icon';
import { panel } from '../store';

/** Two lines of fixed height, so that nothing in them ever moves the transcript. */
export function StatusLine(): VNode {
  const status = panel.status.value;
  const { link, agent, session, sessions = [], thread, model, others = [] } = status;
  return (
    <div class="status" role="group" aria-label={t('Status')}>
      <div class="line">
        {agent && (
          <Part command="attach" title={t('Agent')}>
            <strong>{oneLine(agent)}</strong>
          </Part>
        )}
        {thread && (
          <Part command="threads" title={t('Thread')}>
            <strong>{thread}</strong>
          </Part>
        )}
        {session && (sessions.length > 1 || status.readOnly?.way) && (
          <Part command="session" title={t('Session')}>
            {oneLine(session)}
          </Part>
        )}
        {model && (
          <Part command={agent && 'pick-model'} title={t('Model')}>
            {model}
          </Part>
        )}
        {others.map((other) => (
          <Part
            command={`attach ${other.agent}`}
            title={other.waiting ? t('waiting for an answer') : t('working')}
          >
            <Icon name={other.waiting ? 'bell-dot' : 'pulse'} /> {oneLine(other.agent)}
          </Part>
        ))}
        <span class="server" title={panel.title.value}>
          {panel.title.value}
        </span>
      </div>
      <div class="line muted">
        <span class={`dot ${link}`} role="img" aria-label={linkLabel(link)} />
        <span class="doing" title={doing(status)}>
          {doing(status)}
        </span>
        {panel.arrivalOrder.value && <span class="badge">{t('arrival order')}</span>}
        {agent && <Spending status={status} />}
      </div>
    </div>
  );
}

function doing({ link, busy, stopping, waitingOn, activity, readOnly }: Status): string {
  if (link !== 'connected') return linkLabel(link);
  if (readOnly && !busy) return t('Read-only');
  if (stopping) return stopping === 'silent' ? t('Stopping; the server is not responding') : t('Stopping…');
  if (panel.prompts.value.length > 0) return t('Waiting for you');
  return [busy ? (waitingOn ?? t('Working')) : linkLabel(link), activity].filter(Boolean).join(' · ');
}

function Spending({
  status: { cost, tokens, contextUsed, contextWindow, details = [] },
}: {
  status: Status;
}): VNode {
  const known = contextUsed !== undefined && contextWindow;
  return (
    <>
      <Part command="cost" title={[t('Cost'), ...details].join('\n')}>
        {cost === undefined ? `$${UNKNOWN}` : dollars(cost)}
      </Part>
      <Part title={t('Tokens')}>{t('{0} tok', tokens === undefined ? UNKNOWN : count(tokens))}</Part>
      <Part title={known ? t('{0} of {1} tokens of context', contextUsed, contextWindow) : t('Context')}>
        {t('ctx {0}', known ? percent(contextUsed / contextWindow) : UNKNOWN)}
      </Part>
    </>
  );
}

function Part({
  command,
  title,
  children,
}: {
  command?: string;
  title: string;
  children: ComponentChildren;
}): VNode {
  return command ? (
    <button
      type="button"
      class="part"
      title={title}
      onClick={() => send({ type: 'run', text: `/${command}` })}
    >
      {children}
    </button>
  ) : (
    <span class="part" title={title}>
      {children}
    </span>
  );
}
