import { t } from '@vscode/l10n';
import type { TargetedInputEvent, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { send } from '../host';
import { IconButton } from '../parts/Icon';
import { isSpokenFor } from '../parts/keys';
import { draft, focusRequest, panel } from '../store';
import { Attachments, attachPastedImages } from './Attachments';
import { setDraft } from './draft';
import { useCompletion } from './useCompletion';

export function Composer(): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const text = draft.value;
  const { readOnly, busy, stopping } = panel.status.value;
  /** The last edit made by hand. Completion follows typing, not recalled or returned text. */
  const [edit, setEdit] = useState<{ text: string; caret: number }>();
  const [typedBang, setTypedBang] = useState(false);
  const isShell = typedBang && text.startsWith('!') && panel.hasShell.value;

  const request = focusRequest.value;
  useLayoutEffect(() => {
    if (request?.target !== 'composer') return;
    field.current?.focus();
    focusRequest.value = undefined;
  }, [request]);

  const replaceBeforeCaret = (start: string): void => {
    const next = start + text.slice(edit?.caret);
    setDraft(next);
    setEdit({ text: next, caret: start.length });
    queueMicrotask(() => field.current?.setSelectionRange(start.length, start.length));
  };
  const completer = useCompletion(
    edit?.text === text && !isShell ? text.slice(0, edit.caret) : undefined,
    replaceBeforeCaret,
  );

  const submit = (): void => {
    if (!text.trim() && panel.attachments.value.length === 0) return;
    setDraft('');
    setEdit(undefined);
    setTypedBang(false);
    send({ type: 'send', text, mode: isShell ? 'shell' : 'typed' });
  };
  // Only a "!" typed at the very start enters shell mode, and whatever replaces it leaves the mode.
  const onBeforeInput = ({
    currentTarget,
    inputType,
    data,
  }: TargetedInputEvent<HTMLTextAreaElement>): void => {
    if (currentTarget.selectionStart === 0) setTypedBang(inputType === 'insertText' && data === '!');
  };
  const onInput = ({
    currentTarget: { value, selectionStart },
  }: TargetedInputEvent<HTMLTextAreaElement>): void => {
    if (!value.startsWith('!')) setTypedBang(false);
    if (panel.hint.value?.level === 'info') send({ type: 'dismissHint' });
    setDraft(value);
    setEdit({ text: value, caret: selectionStart });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isSpokenFor(event)) return;
    if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      if (!event.repeat && !completer.onKey(event)) submit();
    } else if (completer.onKey(event)) {
      event.preventDefault();
    } else if (field.current && recall(event, field.current)) {
      event.preventDefault();
      setEdit(undefined);
      setTypedBang(false);
    }
  };

  return (
    <div class={isShell ? 'composer shell' : 'composer'}>
      {completer.list}
      <Attachments />
      {isShell && (
        <div class="mode">
          {text.startsWith('!!')
            ? t('Shell: runs on the server')
            : t('Shell: runs on the server, and its output joins your next message')}
        </div>
      )}
      <div class="entry">
        <textarea
          ref={field}
          rows={1}
          value={text}
          aria-label={t('Message')}
          aria-autocomplete="list"
          aria-controls={completer.active && 'completions'}
          aria-activedescendant={completer.active}
          placeholder={
            readOnly
              ? t('Read-only')
              : busy
                ? t('Type to queue a message')
                : t('Message, / commands, @ files')
          }
          disabled={readOnly !== undefined}
          onBeforeInput={onBeforeInput}
          onInput={onInput}
          onKeyDown={onKeyDown}
          onPaste={attachPastedImages}
          onBlur={() => setEdit(undefined)}
        />
        {busy && !readOnly && (
          <IconButton
            icon={stopping ? 'loading' : 'debug-stop'}
            label={t('Stop')}
            onClick={() => send({ type: 'stop' })}
          />
        )}
        {!readOnly && <IconButton icon="send" label={t('Send')} onClick={submit} />}
      </div>
    </div>
  );
}

/** Up and Down walk earlier input, but never replace text that is not in it. Returns whether they did. */
function recall(
  { key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent,
  { value, selectionStart }: HTMLTextAreaElement,
): boolean {
  if ((key !== 'ArrowUp' && key !== 'ArrowDown') || shiftKey || altKey || ctrlKey || metaKey) return false;
  const entries = [...panel.recall.peek(), ''];
  const at = entries.lastIndexOf(value);
  const passed = key === 'ArrowUp' ? value.slice(0, selectionStart) : value.slice(selectionStart);
  const next = at < 0 || passed.includes('\n') ? undefined : entries[at + (key === 'ArrowUp' ? -1 : 1)];
  if (next !== undefined) setDraft(next);
  return next !== undefined;
}
