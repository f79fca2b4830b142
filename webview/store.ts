/** What the page knows. The host can rebuild all of it at any moment. */
import { signal, type Signal } from '@preact/signals';
import type { FindResult, Panel } from '../src/messages';

/** `undefined` until the host has spoken, and `null` with no chat open. */
export const chat = signal<string | null | undefined>(undefined);

export const panel: { readonly [Name in keyof Panel]: Signal<Panel[Name]> } = {
  title: signal(''),
  status: signal({ link: 'connecting', busy: false }),
  prompts: signal([]),
  answerDrafts: signal([]),
  queue: signal([]),
  attachments: signal([]),
  recall: signal([]),
  commands: signal([]),
  hint: signal(null),
  hasShell: signal(false),
  arrivalOrder: signal(false),
  showMarkers: signal(true),
  showFigures: signal(true),
};

export const draft = signal('');
/** The row that the keyboard and find act on. */
export const cursor = signal<string | undefined>(undefined);
/** What is being searched for; `undefined` while find is closed. */
export const query = signal<string | undefined>(undefined);
export const found = signal<FindResult | undefined>(undefined);
export const files = signal<{ readonly query: string; readonly paths: readonly string[] } | undefined>(
  undefined,
);
export const existingPaths = signal<ReadonlySet<string>>(new Set());
export const announcements = signal<readonly string[]>([]);

/** Requests. Each is a new object, so that the same request can come twice. */
export const goTo = signal<{ readonly row: string | null; readonly atTop?: boolean }>({ row: null });
export const focusRequest = signal<{ readonly target: 'composer' | 'find' } | undefined>(undefined);

export function focusOn(target: 'composer' | 'find'): void {
  if (target === 'find') query.value ??= '';
  focusRequest.value = { target };
}
