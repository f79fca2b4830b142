import type { Prompt } from './prompts';
import type { Queued } from './queue';
import type { Row, RowPatch, RowState } from './rows';
import type { Status } from './status';

/** Whether history's record of a message can be the input shown, whose text may be unknown. */
export type SameInput = (shown: Row, recorded: string) => boolean;

/** The protocol-neutral changes that decoders emit. */
export type Frame =
  /** Adds a row, or updates the one with its id where it stands. */
  | { readonly type: 'row'; readonly row: Row; readonly parent?: string; readonly before?: string }
  | { readonly type: 'update'; readonly id: string; readonly patch: RowPatch }
  | { readonly type: 'text'; readonly id: string; readonly delta: string }
  | { readonly type: 'remove'; readonly id: string }
  /** Ends a turn; its calls and subagents that still run become `unfinished`. */
  | { readonly type: 'end'; readonly id: string; readonly state?: RowState; readonly unfinished: RowState }
  /** The server's history, flat and oldest first. `start` counts the recorded rows shown before it. */
  | {
      readonly type: 'history';
      readonly rows: readonly Row[];
      readonly start: number;
      readonly sameInput: SameInput;
    }
  | { readonly type: 'older'; readonly rows: readonly Row[] }
  | { readonly type: 'reset' }
  | { readonly type: 'prompt'; readonly prompt: Prompt }
  | { readonly type: 'promptGone'; readonly id: string }
  | { readonly type: 'queued'; readonly item: Queued }
  | { readonly type: 'dequeued'; readonly id: string }
  | { readonly type: 'status'; readonly patch: Partial<Status> }
  /** One wire event as it came; `tag` names its call, message or turn. */
  | {
      readonly type: 'trace';
      readonly label: string;
      readonly tag: string;
      readonly text: string;
      /** Names the streamed text that this is a piece of. */
      readonly stream?: string;
    };
