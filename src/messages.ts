/** The contract between the extension host and the page: one union in each direction. */
import type { Answer, Prompt } from './conversation/prompts';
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

export type Intent =
  | {
      readonly type:
        'ready' | 'connect' | 'demo' | 'startServer' | 'retry' | 'stop' | 'dismissHint' | 'focused';
    }
  | {
      readonly type: 'draft' | 'run' | 'copy' | 'find' | 'completeFile' | 'attachFile' | 'openLink';
      readonly text: string;
    }
  | { readonly type: 'send'; readonly text: string; readonly mode: SendMode }
  | { readonly type: 'answer'; readonly id: string; readonly answer: Answer; readonly takeControl: boolean }
  | {
      readonly type: 'queued';
      readonly id: string;
      readonly action: 'cancel' | 'resend' | 'edit' | 'discard';
    }
  | { readonly type: 'detach' | 'showAttachment' | 'copyRow' | 'showRow' | 'showDiff'; readonly id: string }
  | { readonly type: 'attachImage'; readonly name: string; readonly mediaType: string; readonly data: string }
  | { readonly type: 'fold'; readonly id: string; readonly expanded: boolean }
  /** The reader is at this row, or follows the end. */
  | { readonly type: 'anchor'; readonly id: string | null; readonly wantsOlder: boolean }
  | { readonly type: 'jump'; readonly to: 'first' | 'last' }
  | { readonly type: 'findStep'; readonly older: boolean }
  | {
      readonly type: 'code';
      readonly action: 'insert' | 'newFile' | 'terminal';
      readonly text: string;
      readonly language: string;
    }
  | { readonly type: 'checkPaths'; readonly paths: readonly string[] }
  | { readonly type: 'openFile'; readonly path: string; readonly line?: number }
  | { readonly type: 'openArtifact'; readonly id: string; readonly index: number };

/** An intent names the chat that the page showed, so it can never act on another. */
export interface PageMessage {
  readonly chat: string | null;
  readonly intent: Intent;
}
