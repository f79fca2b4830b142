import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { send } from '../host';
import { IconButton } from '../parts/Icon';
import { isSpokenFor } from '../parts/keys';
import { cursor, focusOn, focusRequest, found, query } from '../store';
import { markMatches } from './highlights';

export const Find = (): VNode | null => (query.value === undefined ? null : <FindBar text={query.value} />);

function FindBar({ text }: { text: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const result = found.value;
  const request = focusRequest.value;
  useLayoutEffect(() => {
    if (request?.target !== 'find') return;
    field.current?.focus();
    field.current?.select();
  }, [request]);
  useEffect(() => showMatches(text, result?.occurrence ?? 0), [text, result]);

  const search = (value: string | undefined): void => {
    query.value = value;
    send({ type: 'find', text: value ?? '' });
  };
  const close = (): void => {
    search(undefined);
    const row = document.querySelector<HTMLElement>('.row.current');
    if (row) row.focus({ preventScroll: true });
    else focusOn('composer');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isSpokenFor(event)) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter') send({ type: 'findStep', older: !event.shiftKey });
    else if (event.key === 'ArrowUp' || event.key === 'ArrowDown')
      send({ type: 'findStep', older: event.key === 'ArrowUp' });
    else return;
    event.preventDefault();
  };
  return (
    <div class="find" role="search">
      <input
        ref={field}
        type="search"
        aria-label={t('Find in conversation')}
        placeholder={t('Find')}
        value={text}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <span class="tally" aria-live="polite">
        {text && result && `${result.index}/${result.total}`}
      </span>
      <IconButton
        icon="arrow-up"
        label={t('Older match')}
        onClick={() => send({ type: 'findStep', older: true })}
      />
      <IconButton
        icon="arrow-down"
        label={t('Newer match')}
        onClick={() => send({ type: 'findStep', older: false })}
      />
      <IconButton icon="close" label={t('Close find')} onClick={close} />
    </div>
  );
}

/** Brings the current match into sight, and keeps the marks up as rows change. Returns what removes them. */
function showMatches(text: string, occurrence: number): () => void {
  const row = cursor.peek();
  const match = markMatches(text, row, occurrence);
  const log = document.querySelector('[role=log]');
  if (match && log) {
    match.startContainer.parentElement?.scrollIntoView({ block: 'nearest' });
    for (const box of [match.startContainer.parentElement?.closest('.details pre'), log]) {
      const [view, { top, bottom }] = [box?.getBoundingClientRect(), match.getBoundingClientRect()];
      if (view && (top < view.top || bottom > view.bottom))
        box?.scrollBy(0, top - view.top - view.height / 2);
    }
  }
  const observer = new MutationObserver(() => markMatches(text, row, occurrence));
  if (log && text) observer.observe(log, { subtree: true, childList: true, characterData: true });
  return () => {
    observer.disconnect();
    CSS.highlights.clear();
  };
}
