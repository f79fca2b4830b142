/** `unknown` is for work that ended unobserved, and `abandoned` for a stop that nothing confirmed. Neither is a success. */
export type RowState =
  'running' | 'waiting' | 'done' | 'failed' | 'cancelled' | 'abandoned' | 'unknown' | 'truncated' | 'broken';

export type RowKind =
  | 'turn' // The input that opens a turn, and the parent of all that follows from it.
  | 'message' // Input that joined a turn already running.
  | 'reasoning'
  | 'reply'
  | 'tools' // The calls of one round.
  | 'tool'
  | 'changes' // The files a turn changed; always its last child.
  | 'answer' // The record of a settled prompt.
  | 'presentation'
  | 'subagent'
  | 'data' // A state change, activity or step.
  | 'notice'
  | 'trace'; // A line of the arrival-order view.

export type NoticeLevel = 'info' | 'command' | 'progress' | 'warning' | 'error' | 'protocol';

export interface Usage {
  readonly input: number;
  readonly output: number;
}

export interface FileRef {
  readonly path: string;
  readonly line?: number;
}

/** What a tool does to a file. `before` is absent when the call does not say. */
export type Edit =
  | { readonly type: 'replace'; readonly before: string; readonly after: string; readonly all: boolean }
  | { readonly type: 'write'; readonly after: string }
  | { readonly type: 'delete' };

export type PresentationNode =
  | { readonly type: 'text' | 'markdown' | 'diff'; readonly text: string }
  | { readonly type: 'code'; readonly text: string; readonly language: string }
  | { readonly type: 'pairs'; readonly rows: readonly (readonly string[])[] }
  | {
      readonly type: 'table';
      readonly header: readonly string[];
      readonly rows: readonly (readonly string[])[];
    }
  | { readonly type: 'list'; readonly items: readonly string[] }
  | { readonly type: 'image'; readonly source: string; readonly text: string }
  | {
      readonly type: 'artifact';
      readonly name: string;
      readonly text: string;
      readonly mediaType: string;
      readonly ref?: string;
      readonly inline?: string;
    };

export interface Row {
  readonly id: string;
  readonly kind: RowKind;
  /** The main text: a message, a tool's or subagent's name, a prompt's question. */
  text: string;
  state?: RowState;
  /** Read from history, so it has no timing or token figures. */
  restored?: boolean;
  /** A turn that holds work whose start was missed, until history bears it out. */
  guessed?: boolean;
  /** Who sent the input, when it was not an operator: "hook", "cron". */
  origin?: string;
  /** `null` says that a figure exists but is not known. */
  usage?: Usage | null;
  /** Streamed across a gap, so some text may be missing. */
  partial?: boolean;
  level?: NoticeLevel;
  /** The secondary text: a tool's command or path, a prompt's answer, a trace line's call. */
  subject?: string;
  args?: unknown;
  result?: unknown;
  file?: FileRef;
  edit?: Edit;
  startedAt?: number;
  elapsed?: number;
  nodes?: readonly PresentationNode[];
  changed?: readonly { readonly path: string; readonly tool: string }[];
}

export type RowPatch = Partial<Omit<Row, 'id' | 'kind'>>;

export const isInput = (row: Row): boolean => row.kind === 'turn' || row.kind === 'message';

export const isOpen = (row: Row): boolean => row.state === 'running' || row.state === 'waiting';

const PRECEDENCE: readonly RowState[] = ['running', 'waiting', 'failed', 'unknown', 'done', 'cancelled'];

/** A group's state. A cancelled call is neither a failure nor a success. */
export function groupState(rows: readonly Row[]): RowState | undefined {
  return PRECEDENCE.find((state) => rows.some((row) => row.state === state));
}
