import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { isStuck } from '../../src/conversation/queue';
import { plain } from '../../src/conversation/text';
import type { Intent, Panel } from '../../src/messages';
import { send } from '../host';
import { IconButton } from '../parts/Icon';
import { panel } from '../store';

type Item = Panel['queue'][number];

export function stateOfMessage({ state }: Item): string {
  return {
    waiting: t('queued'),
    sending: t('sending'),
    queued: t('queued'),
    starting: t('starting'),
    unconfirmed: t('Unconfirmed: it may have run'),
    refused: t('Not sent'),
    lost: t('May not have run'),
  }[state];
}

const act = (id: string, action: Extract<Intent, { type: 'queued' }>['action']) => () =>
  send({ type: 'queued', id, action });

export const CancelButton = ({ item: { id, state } }: { item: Item }): VNode | null =>
  state === 'queued' || state === 'waiting' ? (
    <IconButton icon="close" label={t('Cancel')} onClick={act(id, 'cancel')} />
  ) : null;

/** Messages that wait for their turn, and ones that wait for the user to decide. */
export function Queue(): VNode {
  const items = panel.queue.value.filter(({ next }) => !next || panel.arrivalOrder.value);
  const [stuck, queued] = [items.filter(isStuck), items.filter((item) => !isStuck(item))];
  return (
    <div class="queue">
      {stuck.length > 0 && (
        <ul aria-label={t('Messages that need attention')}>
          {stuck.map((item) => (
            <li key={item.id} class="stuck">
              <div>
                <strong>{stateOfMessage(item)}</strong>
                {item.reason && `: ${plain(item.reason)}`}
              </div>
              <div class="text">{item.text}</div>
              <div class="choices">
                <button type="button" class="secondary" onClick={act(item.id, 'resend')}>
                  {t('Resend')}
                </button>
                <button type="button" class="secondary" onClick={act(item.id, 'edit')}>
                  {t('Edit')}
                </button>
                <button type="button" class="secondary" onClick={act(item.id, 'discard')}>
                  {t('Discard')}
                </button>
              </div>
            </li>
          ))}
        </ul>
      )}
      {queued.length > 0 && (
        <ul aria-label={t('Queued messages')}>
          {queued.map((item) => (
            <li key={item.id} class="queued">
              <span class="badge">{stateOfMessage(item)}</span>
              <span class="text" title={item.text}>
                {item.text}
              </span>
              <CancelButton item={item} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
