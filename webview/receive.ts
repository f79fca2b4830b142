import { batch, type Signal } from '@preact/signals';
import { joinDrafts } from '../src/conversation/text';
import type { HostMessage, Panel } from '../src/messages';
import { setDraft } from './composer/draft';
import { keep, send } from './host';
import * as store from './store';
import { applyRowChanges } from './transcript/rows';

/** The number of the update that comes next; none while a fresh start is awaited. */
let expected: number | undefined;
let starting: Extract<HostMessage, { type: 'start' }> | undefined;

export function receive(message: HostMessage): void {
  switch (message.type) {
    case 'start':
      expected = 1;
      starting = message;
      // A chat appears together with its first update, so that it paints once.
      if (message.chat === null) start();
      return;
    case 'update':
      if (message.number === expected) return batch(() => update(message));
      if (expected !== undefined) send({ type: 'ready' });
      expected = undefined;
      return;
    case 'draft':
      store.draft.value = message.text;
      return;
    case 'returned':
      return setDraft(joinDrafts(message.text, store.draft.value));
    case 'focus':
      return whenFocused(() => store.focusOn(message.target));
    case 'files':
      store.files.value = message;
      return;
    case 'existing':
      if (message.paths.length > 0)
        store.existingPaths.value = new Set([...store.existingPaths.value, ...message.paths]);
  }
}

/** A page that loads slowly must not take the keyboard back from where the user has gone since. */
function whenFocused(action: () => void): void {
  if (document.hasFocus()) action();
  else addEventListener('focus', action, { once: true });
}

function start(): void {
  // Only while the user types here can the page's draft be newer than the host's.
  if (starting && !document.hasFocus()) store.draft.value = starting.draft;
  if (starting && starting.chat !== store.chat.value) {
    store.chat.value = starting.chat;
    store.draft.value = starting.draft;
    store.cursor.value = store.query.value = store.found.value = undefined;
    store.existingPaths.value = new Set();
    // A tab that is still being restored has no chat yet, and must not forget which it had.
    if (starting.chat !== null) keep({ chat: starting.chat });
  }
  starting = undefined;
}

function update({
  number,
  rows,
  panel = {},
  goTo,
  found,
  announce,
}: Extract<HostMessage, { type: 'update' }>): void {
  expected = number + 1;
  start();
  if (rows) applyRowChanges(rows);
  for (const [name, value] of Object.entries(panel))
    (store.panel[name as keyof Panel] as Signal<unknown>).value = value;
  if (found) store.found.value = found;
  if (announce) store.announcements.value = announce;
  if (goTo) {
    // A fresh page is told the row that was at the top of the last one.
    const isFresh = number === 1;
    store.goTo.value = { ...goTo, atTop: isFresh };
    store.cursor.value = isFresh ? undefined : (goTo.row ?? undefined);
  }
}
