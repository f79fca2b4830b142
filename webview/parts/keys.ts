/** How long VS Code waits for the second key of a chord. */
const CHORD_TIMEOUT = 5_000;

let chordUntil = 0;
let secondKey: KeyboardEvent | undefined;

/** Ctrl, or Cmd on macOS, and nothing else. */
export const isShortcut = (event: KeyboardEvent, key: string): boolean =>
  (navigator.userAgent.includes('Mac') ? event.metaKey : event.ctrlKey) &&
  !event.shiftKey &&
  !event.altKey &&
  // The code is the Latin letter's on a layout such as Russian too.
  event.keyCode === key.toUpperCase().charCodeAt(0);

/**
 * VS Code hears of the page's keys only after they have acted here. So the key after Ctrl+K, which
 * ends one of its chords, is kept from typing.
 */
export function watchChords(event: KeyboardEvent): void {
  if (/^(?:Control|Meta|Shift|Alt)$/.test(event.key) || (event.repeat && isShortcut(event, 'k'))) return;
  if (Date.now() < chordUntil) {
    event.preventDefault();
    secondKey = event;
  }
  chordUntil = secondKey !== event && isShortcut(event, 'k') ? Date.now() + CHORD_TIMEOUT : 0;
}

export const endChord = (): void => void (chordUntil = 0);

/** The key belongs to a chord or to an input method. Some systems report the key that ends composition only as 229. */
export const isSpokenFor = (event: KeyboardEvent): boolean =>
  event === secondKey || event.isComposing || event.keyCode === 229;

/** A fresh press of Enter: not an input method's, and not a held key's. */
export const isEnterPress = (event: KeyboardEvent): boolean =>
  event.key === 'Enter' && !event.repeat && !isSpokenFor(event);
