/** The page's window of rows, each in a signal of its own so that a delta redraws only its row. */
import { signal, type Signal } from '@preact/signals';
import type { RowView } from '../../src/conversation/rowView';
import type { RowChanges } from '../../src/conversation/viewport';

export const rowWindow = signal<NonNullable<RowChanges['window']>>({ ids: [], atStart: true, atEnd: true });
export const rows = new Map<string, Signal<RowView>>();
/** Text that has come for rows out of sight, and waits to be drawn. */
const held = new Map<string, string>();

export function applyRowChanges({ put, append, window }: RowChanges): void {
  for (const view of put) {
    const row = rows.get(view.id);
    if (held.has(view.id)) held.set(view.id, '');
    if (row) row.value = view;
    else rows.set(view.id, signal(view));
  }
  for (const [id, text] of append) {
    if (held.has(id)) held.set(id, held.get(id) + text);
    else appendText(id, text);
  }
  if (!window) return;
  const named = new Set(window.ids);
  for (const id of rows.keys()) if (!named.has(id)) rows.delete(id);
  rowWindow.value = window;
}

export function setInSight(id: string, inSight: boolean): void {
  const waiting = held.get(id) ?? '';
  if (!inSight) return void held.set(id, waiting);
  held.delete(id);
  if (waiting) appendText(id, waiting);
}

function appendText(id: string, text: string): void {
  const row = rows.get(id);
  if (row) row.value = { ...row.peek(), text: row.peek().text + text };
}
