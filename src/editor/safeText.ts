import { oneLine } from '../conversation/text';

/** Notifications and input boxes turn `[label](command:…)` into a link that runs a command. */
export const safeMessage = (text: string): string => oneLine(text, 600).replaceAll('](', '] (');

/** Quick picks and the status bar turn `$(name)` into an icon. */
export const safeLabel = (text: string): string => oneLine(text, 300).replaceAll('$(', '\\$(');

/** A name for a virtual document: one path segment of plain characters. */
export const safeFileName = (name: string): string =>
  oneLine(name.split(/[\\/]/).pop() ?? '', 80)
    .replace(/[^\p{L}\p{N} ._-]/gu, '_')
    .replace(/^\.+$/, '') || 'untitled';
