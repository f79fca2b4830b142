import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Problem } from '../../src/conversation/status';
import { plain } from '../../src/conversation/text';
import type { Intent } from '../../src/messages';
import { send } from '../host';
import { Icon } from '../parts/Icon';
import { panel } from '../store';

/** What stands between the user and the agent, each with its way out. */
export function Banners(): VNode {
  const { link, problem, halted, readOnly, warnings = [] } = panel.status.value;
  const retry = { type: 'retry' } as const;
  return (
    <div class="banners" aria-live="assertive">
      {halted && <Banner level="error" text={t('The session has halted: {0}', halted)} />}
      {problem && link !== 'connected' && (
        <Banner level="error" text={problem.message} action={remedy(problem)} intent={retry} />
      )}
      {link === 'closed' && (
        <Banner level="info" text={t('You have disconnected.')} action={t('Reconnect')} intent={retry} />
      )}
      {readOnly && (
        <Banner
          level="info"
          text={readOnly.reason}
          action={readOnly.way?.label}
          intent={{ type: 'run', text: readOnly.way?.line ?? '' }}
        />
      )}
      {warnings.map((warning) => (
        <Banner level="warning" text={warning} />
      ))}
    </div>
  );
}

function remedy({ kind }: Problem): string {
  if (kind === 'token') return t('Enter Token…');
  if (kind === 'agent') return t('Pick an Agent…');
  return kind === 'certificate' ? t('Review Certificate…') : t('Try Again');
}

function Banner({
  level,
  text,
  action,
  intent,
}: {
  level: 'info' | 'warning' | 'error';
  text: string;
  action?: string;
  intent?: Intent;
}): VNode {
  return (
    <div class={`banner ${level}`}>
      <Icon name={level} />
      <span>{plain(text)}</span>
      {action && intent && (
        <button type="button" class="secondary" onClick={() => send(intent)}>
          {action}
        </button>
      )}
    </div>
  );
}
