import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { plain } from '../../src/conversation/text';
import type { HintAction } from '../../src/messages';
import { send } from '../host';
import { IconButton } from '../parts/Icon';
import { draft, focusOn, panel } from '../store';
import { setDraft } from './draft';

/** The result of the last action, when it has no place in the transcript. */
export function Hint(): VNode {
  const hint = panel.hint.value;
  const act = ({ text, mode, replaces }: HintAction): void => {
    if (draft.value === replaces) setDraft('');
    send({ type: 'send', text, mode });
    focusOn('composer');
  };
  return (
    <div aria-live="polite">
      {hint && (
        <div class={`hint ${hint.level}`}>
          <div>
            {plain(hint.text)}
            {hint.actions?.map((action) => (
              <button type="button" class="link" onClick={() => act(action)}>
                {action.label}
              </button>
            ))}
          </div>
          <IconButton
            icon="close"
            label={t('Hide this note')}
            onClick={() => send({ type: 'dismissHint' })}
          />
        </div>
      )}
    </div>
  );
}
