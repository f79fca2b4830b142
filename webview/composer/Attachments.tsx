import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { plain } from '../../src/conversation/text';
import { send } from '../host';
import { Icon, IconButton } from '../parts/Icon';
import { panel } from '../store';

export function Attachments(): VNode | null {
  if (panel.attachments.value.length === 0) return null;
  return (
    <ul class="chips" aria-label={t('Attachments')}>
      {panel.attachments.value.map(({ id, label, preview, image }) => (
        <li key={id}>
          <button type="button" title={preview} onClick={() => send({ type: 'showAttachment', id })}>
            <Icon name={image ? 'file-media' : 'file-code'} />
            <span>{plain(label)}</span>
          </button>
          <IconButton
            icon="close"
            label={t('Remove {0}', plain(label))}
            onClick={() => send({ type: 'detach', id })}
          />
        </li>
      ))}
    </ul>
  );
}

/** Office programs put a picture of copied text beside the text; the text is what was meant. */
export function attachPastedImages(event: ClipboardEvent): void {
  const { clipboardData } = event;
  if (!clipboardData || clipboardData.getData('text/plain')) return;
  for (const file of [...clipboardData.files].filter(({ type }) => type.startsWith('image/'))) {
    event.preventDefault();
    const reader = new FileReader();
    reader.onload = () => {
      const url = reader.result as string;
      send({
        type: 'attachImage',
        name: file.name,
        mediaType: file.type,
        data: url.slice(url.indexOf(',') + 1),
      });
    };
    reader.readAsDataURL(file);
  }
}
