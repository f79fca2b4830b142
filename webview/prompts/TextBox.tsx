import { t } from '@vscode/l10n';
import type { TargetedClipboardEvent, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isEnterPress } from '../parts/keys';

interface Props {
  readonly value: string;
  readonly isSecret: boolean;
  /** How many lines it is for. Shift+Enter adds one to `some`, and Enter to `many`. */
  readonly lines: 'one' | 'some' | 'many';
  readonly attributes: Readonly<Record<string, string | boolean | undefined>>;
  readonly onInput: (value: string) => void;
  readonly onSwitch: (isSecret: boolean) => void;
  readonly onEnter?: () => void;
}

/** A box for an answer, which the person can switch between plain and secret. */
export function TextBox({ value, isSecret, lines, attributes, onInput, onSwitch, onEnter }: Props): VNode {
  const shared = {
    ...attributes,
    value,
    autocomplete: 'off',
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
    onKeyDown(event: KeyboardEvent) {
      if (lines === 'many' || !isEnterPress(event) || event.shiftKey) return;
      event.preventDefault();
      onEnter?.();
    },
  };
  // A one-line field would drop the line breaks of, say, a private key.
  const onPaste = (event: TargetedClipboardEvent<HTMLInputElement>): void => {
    const pasted = event.clipboardData?.getData('text/plain').replaceAll('\r\n', '\n') ?? '';
    const { selectionStart, selectionEnd } = event.currentTarget;
    if (!pasted.trim().includes('\n')) return;
    event.preventDefault();
    onInput(value.slice(0, selectionStart ?? 0) + pasted + value.slice(selectionEnd ?? 0));
  };
  const isOneLine = !value.includes('\n') && (lines === 'one' || isSecret);
  const box = useRef<HTMLDivElement>(null);
  const hadFocus = box.current?.firstChild === document.activeElement;
  // The keyboard stays in the box when a line break changes its kind.
  useLayoutEffect(() => {
    if (hadFocus) box.current?.querySelector<HTMLElement>('input, textarea')?.focus();
  }, [isOneLine]);
  const label = isSecret
    ? t('Secret: it is masked wherever it shows. Press to treat it as plain text')
    : t('Treat as a secret');
  return (
    <div class="box" ref={box}>
      {isOneLine ? (
        <input {...shared} {...(isSecret ? { type: 'password' } : { type: 'text' })} onPaste={onPaste} />
      ) : (
        <textarea {...shared} {...(isSecret && { class: 'masked' })} rows={1} />
      )}
      <button
        type="button"
        class={`icon-button codicon codicon-${isSecret ? 'lock' : 'unlock'}`}
        title={label}
        aria-pressed={isSecret}
        onClick={() => onSwitch(!isSecret)}
      >
        <span class="unseen">{t('Secret')}</span>
      </button>
    </div>
  );
}
