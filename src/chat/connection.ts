import type { Conversation } from '../conversation/conversation';
import type { Answer } from '../conversation/prompts';
import type { Image } from '../conversation/queue';

/** The seam between a chat and its protocol. An optional member is an ability. */
export interface Connection {
  readonly commands: readonly SlashCommand[];
  /** What to do instead, when the server takes no images. */
  readonly imageAdvice?: string;
  /** Connects, or tries again now. */
  open(): void;
  send(text: string, images: readonly Image[]): void;
  /** Takes back a message that has not started; its text returns to the composer. */
  cancelQueued(id: string): void | Promise<void>;
  answer(id: string, answer: Answer, takeControl: boolean): Promise<AnswerOutcome>;
  stop(): void;
  /** Asks which of the server's agents to go on with. Resolves with whether one was chosen. */
  chooseAgent?(): Promise<boolean>;
  /** The machine may have slept. */
  wake?(): void;
  /** The agent may be gone, though its stream is open. */
  recheck?(): void;
  seize?(): Promise<void>;
  /** Sends a command that `commands` does not list. */
  forward?(name: string, args: string): Promise<void>;
  /** Runs a line that starts with "!". */
  shell?(line: string): Promise<void>;
  loadOlder?(): Promise<void>;
  openArtifact?(ref: string, name: string): Promise<void>;
  dispose(): void | Promise<void>;
}

export type AnswerOutcome =
  | { readonly type: 'taken' }
  /** It waits for other answers, or for the agent. If it is not taken, its prompt comes back. */
  | { readonly type: 'held'; readonly taken: Promise<boolean> }
  /** The prompt stays, and shows the problem. */
  | { readonly type: 'refused' | 'needsControl'; readonly problem: string }
  /** The prompt has ended without it. */
  | { readonly type: 'gone' };

export interface SlashCommand {
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly usage?: string;
  readonly summary: string;
  readonly hidden?: boolean;
  /** It needs no server. */
  readonly offline?: boolean;
  /** Whole argument strings to offer. */
  readonly completions?: () => readonly string[];
  /** Throws an error for the user to read when it cannot run; the line is then given back. */
  run(args: string): void | Promise<void>;
}

export interface PickItem<T> {
  readonly label: string;
  readonly description?: string;
  readonly value: T;
}

/** The editor's side of a command. */
export interface Dialogs {
  pick<T>(title: string, items: readonly PickItem<T>[]): Promise<T | undefined>;
  ask(title: string, value?: string): Promise<string | undefined>;
  confirm(question: string, detail: string, action: string): Promise<boolean>;
  copy(text: string): Promise<void>;
  /** Opens content read-only. */
  show(name: string, content: string | Uint8Array): Promise<void>;
  switchAgent(agent: string): Promise<void>;
  /** The server no longer lists this agent. */
  agentRemoved(agent: string): void;
  disconnect(): Promise<void>;
  exportConversation(): Promise<void>;
}

/** What a connection remembers between windows. */
export interface Memory {
  /** Prompts whose answers must stay hidden when history repeats them. */
  secretPrompts: string[];
  /** Prompts that look secret, but which the person answered in the open. */
  plainPrompts: string[];
  thread?: string;
}

/** What a chat gives its connection. */
export interface ChatContext {
  readonly conversation: Conversation;
  readonly dialogs: Dialogs;
  readonly memory: Memory;
  readonly log: Log;
  /** Returns text to the composer. */
  giveBack(text: string, images?: readonly Image[]): void;
  /** Shows a passing result above the composer. */
  tell(text: string): void;
}

export interface Log {
  info(text: string): void;
  /** `text` is called only when tracing is on. */
  trace(text: () => string): void;
}
