import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Problem } from '../../src/conversation/status';
import { plain } from '../../src/conversation/text';
import type { Intent } from '../../src/messages';
import { send } from '../host';
import { Icon } from '../parts/Icon';
import { panel } from '../store';

type Action = readonly [label: string, intent: Intent];

const RETRY: Intent = { type: 'retry' };

/** What stands between the user and the agent, each with its way out. */
export function Banners(): VNode {
  const { link, problem, halted, readOnly, warnings = [] } = panel.status.value;
  const way = readOnly?.way;
  return (
    <div class="banners" aria-live="assertive">
      {halted && <Banner level="error" text={t('The session has halted: {0}', halted)} />}
      {problem && link !== 'connected' && (
        <Banner level="error" text={problem.message} actions={remedies(problem)} />
      )}
      {link === 'closed' && (
        <Banner level="info" text={t('You have disconnected.')} actions={[[t('Reconnect'), RETRY]]} />
      )}
      {readOnly && (
        <Banner
          level="info"
          text={readOnly.reason}
          actions={way && [[way.label, { type: 'run', text: way.line }]]}
        />
      )}
      {warnings.map((warning) => (
        <Banner level="warning" text={warning} />
      ))}
    </div>
  );
}

function remedies({ kind }: Problem): Action[] {
  switch (kind) {
    case 'token':
      return [[t('Enter Token…'), RETRY]];
    case 'forbidden':
      return [
        [t('Retry'), RETRY],
        [t('Enter Token…'), { type: 'enterToken' }],
      ];
    case 'proxy':
      return [[t('Retry'), RETRY]];
    case 'agent':
      return [[t('Pick an Agent…'), RETRY]];
    case 'certificate':
      return [[t('Review Certificate…'), RETRY]];
    case 'unreachable':
    case 'wrongServer':
      return [[t('Try Again'), RETRY]];
  }
}

function Banner({
  level,
  text,
  actions = [],
}: {
  level: 'info' | 'warning' | 'error';
  text: string;
  actions?: readonly Action[];
}): VNode {
  return (
    <div class={`banner ${level}`}>
      <Icon name={level} />
      <span>{plain(text)}</span>
      {actions.map(([label, intent]) => (
        <button type="button" class="secondary" onClick={() => send(intent)}>
          {label}
        </button>
      ))}
    </div>
  );
}
