import { useComputed } from '@preact/signals';
import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { CancelButton, stateOfMessage } from '../composer/Queue';
import { Icon, IconButton } from '../parts/Icon';
import { cursor, goTo, panel } from '../store';
import { onTranscriptKey, toggleFold } from './keyboard';
import { Row } from './Row';
import { rows, rowWindow } from './rows';
import { Scroller } from './scroller';

export function Transcript(): VNode {
  const scroller = useMemo(() => new Scroller(), []);
  const isLive = useComputed(() => panel.status.value.link === 'connected').value;
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (log.current ? scroller.attach(log.current) : undefined), []);
  const onFocus = ({ target }: FocusEvent): void => {
    const row = target instanceof Element ? target.closest<HTMLElement>('[data-row]') : null;
    if (row) cursor.value = row.dataset.row;
    else if (log.current?.matches(':focus-visible')) cursor.value ??= rowWindow.peek().ids.at(-1);
  };
  return (
    <div class={isLive ? 'transcript' : 'transcript offline'}>
      <div
        ref={log}
        class={scroller.following.value ? 'log following' : 'log'}
        role="log"
        aria-label={t('Conversation')}
        aria-live="off"
        tabIndex={0}
        onScroll={() => scroller.onScroll()}
        onFocusIn={onFocus}
        onKeyDown={(event) => onTranscriptKey(event, event.currentTarget, scroller) && event.preventDefault()}
      >
        <div class="rows">
          <Start scroller={scroller} />
          <Rows scroller={scroller} />
          <Outgoing />
        </div>
      </div>
      <ToEnd scroller={scroller} />
    </div>
  );
}

function Rows({ scroller }: { scroller: Scroller }): VNode {
  const window = rowWindow.value;
  const target = goTo.value;
  const fold = useMemo(() => (id: string) => toggleFold(scroller, id), []);
  useMemo(() => scroller.beforeRowsChange(), [window]);
  useLayoutEffect(() => scroller.afterRowsChange(), [window]);
  useLayoutEffect(() => {
    if (target.row === null) return scroller.follow();
    const element = scroller.rowElement(target.row);
    scroller.stayAt(target.row);
    const isLast = target.row === window.ids.at(-1) && window.atEnd;
    element?.scrollIntoView({ block: target.atTop ? 'start' : isLast ? 'end' : 'nearest' });
    if (document.activeElement?.closest('[role=log]')) element?.focus({ preventScroll: true });
  }, [target]);
  return (
    <>
      {window.ids.map((id) => {
        const row = rows.get(id);
        return row && <Row key={id} row={row} fold={fold} />;
      })}
    </>
  );
}

/** What stands above the first row of the window. */
function Start({ scroller }: { scroller: Scroller }): VNode | null {
  const { ids, atStart } = rowWindow.value;
  const { link, hasOlder, readOnly } = panel.status.value;
  if (!atStart || (hasOlder && !panel.arrivalOrder.value)) {
    return (
      <button type="button" class="link earlier" onClick={() => scroller.showEarlier()}>
        {t('Show earlier')}
      </button>
    );
  }
  if (ids.length > 0 || link !== 'connected' || readOnly || panel.queue.value.length > 0) return null;
  return (
    <div class="empty">
      <Icon name="comment-discussion" />
      <p>{t('Type a message below to start.')}</p>
      <p>{t('Type / for commands, @ to attach a file, or /help for the keys.')}</p>
    </div>
  );
}

/** A message with nothing ahead of it shows where its turn will be. */
function Outgoing(): VNode {
  const items =
    rowWindow.value.atEnd && !panel.arrivalOrder.value ? panel.queue.value.filter(({ next }) => next) : [];
  return (
    <>
      {items.map((item) => (
        <div key={item.id} class="row turn">
          <span class="gutter">
            <Icon name="arrow-up" />
          </span>
          <div class="said clamped">{item.text}</div>
          <span class="facts">{stateOfMessage(item)}</span>
          <CancelButton item={item} />
        </div>
      ))}
    </>
  );
}

function ToEnd({ scroller }: { scroller: Scroller }): VNode | null {
  if (!scroller.away.value) return null;
  return (
    <div class="to-end">
      <IconButton icon="arrow-down" label={t('Go to the latest')} onClick={() => scroller.follow()} />
    </div>
  );
}
