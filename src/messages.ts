/** The contract between the extension host and the page: one union in each direction. */
import type { AnswerDraft } from './conversation/answerDraft';
import type { Prompt } from './conversation/prompts';
import type { Queued } from './conversation/queue';
import type { Status } from './conversation/status';
import type { RowChanges } from './conversation/viewport';

/** `message` and `forward` overrule how a line that starts with a slash is read. */
export type SendMode = 'typed' | 'message' | 'forward' | 'shell';

export interface HintAction {
  readonly label: string;
  readonly text: string;
  readonly mode: SendMode;
  /** The draft that this action stands in for. */
  readonly replaces: string;
}

export interface Hint {
  readonly text: string;
  readonly level: 'info' | 'error';
  readonly actions?: readonly HintAction[];
}

export interface CommandInfo {
  readonly name: string;
  /** Its name and its aliases. */
  readonly names: readonly string[];
  readonly usage?: string;
  readonly summary: string;
  readonly completions: readonly string[];
}

/** Everything around the transcript. A message carries only the fields that changed. */
export interface Panel {
  readonly title: string;
  readonly status: Status;
  readonly prompts: readonly Prompt[];
  /** `isOwn` says that this page typed it, and so may already hold a newer one. */
  readonly answerDrafts: readonly {
    readonly id: string;
    readonly draft: AnswerDraft;
    readonly isOwn: boolean;
  }[];
  readonly queue: readonly Pick<Queued, 'id' | 'text' | 'state' | 'reason' | 'next'>[];
  readonly attachments: readonly {
    readonly id: string;
    readonly label: string;
    readonly preview: string;
    readonly image: boolean;
  }[];
  readonly recall: readonly string[];
  readonly commands: readonly CommandInfo[];
  readonly hint: Hint | null;
  readonly hasShell: boolean;
  readonly arrivalOrder: boolean;
  readonly showMarkers: boolean;
  readonly showFigures: boolean;
}

export interface FindResult {
  /** From 1, oldest first; 0 without a match. */
  readonly index: number;
  readonly total: number;
  /** Which of its row's matches it is, from 0. */
  readonly occurrence: number;
}

export type HostMessage =
  /** Starts the page afresh on a chat, or on none. */
  | { readonly type: 'start'; readonly chat: string | null; readonly draft: string }
  | {
      readonly type: 'update';
      /** Counts from 1 after each start. */
      readonly number: number;
      readonly rows?: RowChanges;
      readonly panel?: Partial<Panel>;
      /** A row to put the cursor on, or the end of the transcript. */
      readonly goTo?: { readonly row: string | null };
      readonly found?: FindResult;
      /** For screen readers. */
      readonly announce?: readonly string[];
    }
  | { readonly type: 'draft' | 'returned'; readonly text: string }
  | { readonly type: 'focus'; readonly target: 'composer' | 'find' }
  | { readonly type: 'files'; readonly query: string; readonly paths: readonly string[] }
  | { readonly type: 'existing'; readonly paths: readonly string[] };

export type { Intent, PageMessage } from './chat/intents';
