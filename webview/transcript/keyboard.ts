import { send } from '../host';
import { isSpokenFor } from '../parts/keys';
import { cursor, focusOn, panel } from '../store';
import { rows } from './rows';
import type { Scroller } from './scroller';

export function toggleFold(scroller: Scroller, id: string): void {
  const expanded = rows.get(id)?.peek().expanded;
  if (expanded === undefined) return;
  scroller.stayAt(id);
  send({ type: 'fold', id, expanded: !expanded });
}

/** The keys of the row cursor. Returns whether the key was one of them. */
export function onTranscriptKey(event: KeyboardEvent, log: HTMLElement, scroller: Scroller): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || isSpokenFor(event)) return false;
  const id = cursor.peek();
  const onControl = event.target instanceof Element && event.target.matches('button, a, summary');
  switch (event.key) {
    case 'ArrowUp':
    case 'ArrowDown':
      step(log, scroller, event.key === 'ArrowUp' ? -1 : 1, 0);
      return true;
    case 'PageUp':
    case 'PageDown':
      step(log, scroller, event.key === 'PageUp' ? -1 : 1, log.clientHeight * 0.9);
      return true;
    case 'Home':
    case 'End':
      // The focused row is about to leave the window.
      log.focus({ preventScroll: true });
      send({ type: 'jump', to: event.key === 'Home' ? 'first' : 'last' });
      return true;
    case ' ':
    case 'Enter':
      if (onControl || id === undefined) return false;
      if (event.key === ' ') toggleFold(scroller, id);
      else send({ type: 'copyRow', id });
      return true;
    case 'r':
    case 'R':
      if (!event.repeat && panel.commands.peek().some(({ name }) => name === 'rewind'))
        send({ type: 'run', text: '/rewind' });
      return true;
    case 'Escape':
      focusOn('composer');
      return true;
    default:
      return false;
  }
}

/** Moves by one row, or by about `distance` pixels. A row taller than the view is scrolled through first. */
function step(log: HTMLElement, scroller: Scroller, direction: 1 | -1, distance: number): void {
  const ordered = direction > 0 ? scroller.rowElements : scroller.rowElements.reverse();
  const current = scroller.rowElement(cursor.peek());
  if (!current) return scroller.rowElements.at(-1)?.focus();

  const [view, box] = [log.getBoundingClientRect(), current.getBoundingClientRect()];
  const hidden = direction > 0 ? box.bottom - view.bottom : view.top - box.top;
  if (hidden > 2 && hidden < box.height)
    return log.scrollBy(0, direction * Math.min(hidden, distance || view.height / 3));

  const ahead = ordered.slice(ordered.indexOf(current) + 1);
  const next =
    ahead.findLast((row) => Math.abs(row.getBoundingClientRect().top - box.top) <= distance) ?? ahead[0];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
}
