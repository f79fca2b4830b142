import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { plain } from '../../src/conversation/text';
import { send } from '../host';
import { files, panel } from '../store';
import { commandOffer, fileOffer, mentionIn, NO_OFFER, type Completion } from './completions';

export interface Completer {
  readonly list: VNode | null;
  /** The id of the highlighted option. */
  readonly active: string | undefined;
  /** Returns whether the key was used. */
  onKey(event: KeyboardEvent): boolean;
}

/** Offers commands, their arguments and files for the text before the caret; nothing while that is `undefined`. */
export function useCompletion(beforeCaret: string | undefined, replace: (text: string) => void): Completer {
  const [moved, setMoved] = useState<{ text?: string; index: number }>({ index: 0 });
  const [dismissed, dismiss] = useState<string>();
  const typed = beforeCaret === dismissed ? undefined : beforeCaret;
  const mention = typed === undefined ? undefined : mentionIn(typed);
  useLayoutEffect(() => {
    if (mention === undefined) files.value = undefined;
    else send({ type: 'completeFile', text: mention });
  }, [mention]);

  const { items, takesEnter, usage } =
    typed === undefined
      ? NO_OFFER
      : mention === undefined
        ? commandOffer(typed, panel.commands.value)
        : fileOffer(typed, mention, files.value?.paths ?? []);
  const hasMoved = moved.text === typed;
  const index = hasMoved ? Math.min(moved.index, items.length - 1) : 0;
  const active = items[index] && `completion-${index}`;
  useLayoutEffect(
    () => document.getElementById(active ?? '')?.scrollIntoView({ block: 'nearest' }),
    [active],
  );

  const accept = ({ text, file }: Completion): void => {
    replace(text);
    if (file !== undefined) send({ type: 'attachFile', text: file });
  };
  const onKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const item = items[index];
    if (!item || shiftKey) return false;
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      setMoved({ text: typed, index: (index + (key === 'ArrowDown' ? 1 : items.length - 1)) % items.length });
    } else if (key === 'Escape') {
      dismiss(typed);
    } else if (key === 'Tab' || (key === 'Enter' && (takesEnter || hasMoved))) {
      // The list on show may still be that of an earlier keystroke.
      if (mention === undefined || mention === files.peek()?.query) accept(item);
    } else {
      return false;
    }
    return true;
  };

  const list =
    items.length === 0 && !usage ? null : (
      <div class="completions" onMouseDown={(event) => event.preventDefault()}>
        {usage && <div class="usage">{usage}</div>}
        {items.length > 0 && (
          <div role="listbox" id="completions" aria-label={t('Suggestions')}>
            {items.map((item, at) => (
              <div
                role="option"
                id={`completion-${at}`}
                aria-selected={at === index}
                onClick={() => accept(item)}
              >
                <span>{plain(item.label)}</span> <span class="detail">{plain(item.detail ?? '')}</span>
              </div>
            ))}
          </div>
        )}
      </div>
    );
  return { list, active, onKey };
}
