import { t } from '@vscode/l10n';
import type { Link } from './status';

export function linkLabel(link: Link): string {
  return {
    connecting: t('Connecting…'),
    connected: t('Connected'),
    reconnecting: t('Disconnected, reconnecting…'),
    failed: t('Not connected'),
    closed: t('Disconnected'),
  }[link];
}
