import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { send } from '../host';

export function Welcome(): VNode {
  return (
    <div class="welcome">
      <h1>{t('Chat with an agent')}</h1>
      <p>{t('Connect to a Reyn server or to any AG-UI agent.')}</p>
      <button type="button" class="primary" onClick={() => send({ type: 'connect' })}>
        {t('Connect…')}
      </button>
      <button type="button" class="secondary" onClick={() => send({ type: 'startServer' })}>
        {t('Start Local Server')}
      </button>
      <p>{t('No server yet? The demo is scripted, and needs no API key.')}</p>
      <button type="button" class="secondary" onClick={() => send({ type: 'demo' })}>
        {t('Try the Demo')}
      </button>
    </div>
  );
}
