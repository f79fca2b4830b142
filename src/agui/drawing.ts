import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { Conversation } from '../conversation/conversation';
import type { Row, RowPatch, RowState } from '../conversation/rows';
import { clip } from '../conversation/text';
import { asObject, asText, parseJson } from '../json';
import type { Message, ToolCall } from './events';
import type { CallEntry, Mark, ThreadData } from './thread';

/** Marks the results that we write for calls that got none. */
export const NO_RESULT = 'No result was reported for this tool call.';
const SUBJECT_LENGTH = 300;

export const messageRow = (id: string): string => `m:${id}`;
export const callRow = ({ call, message }: CallEntry): string => `c:${message.id}:${call.id}`;

/** Content as text. Media is named, never fetched. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return asText(content);
  const lines = content.map(asObject).map((part) => {
    const source = asObject(part.source);
    return part.type === 'text'
      ? asText(part.text)
      : `[${asText(part.type)}: ${asText(source.type === 'url' ? source.value : source.mimeType)}]`;
  });
  return lines.join('\n');
}

export const argumentFacts = ({ function: { arguments: args } }: ToolCall): RowPatch => ({
  args,
  subject: clip(args, SUBJECT_LENGTH),
});

/** Draws a thread's messages and marks as rows, one at a time or all again. */
export class Drawing {
  #turn: string | undefined;
  readonly #subagents = new Map<string, string>();
  /** The message whose calls each group holds. */
  readonly #groups = new Map<string, string>();

  constructor(private readonly conversation: Conversation) {}

  get turn(): string {
    if (this.#turn === undefined) this.#openTurn({ id: `turn:${randomUUID()}`, kind: 'turn', text: '' });
    return this.#turn ?? '';
  }

  /** `stateOf` gives the state of a call that has no result. */
  all({ messages, marks }: ThreadData, stateOf: (entry: CallEntry) => RowState): void {
    this.conversation.apply({ type: 'reset' });
    this.#turn = undefined;
    this.#subagents.clear();
    this.#groups.clear();
    const following = new Map<string | undefined, Mark[]>();
    for (const mark of marks) if (!following.get(mark.after)?.push(mark)) following.set(mark.after, [mark]);
    const calls = new Map<string | null | undefined, CallEntry>();
    following.get(undefined)?.forEach((mark) => this.mark(mark));
    for (const message of messages) {
      if (message.role === 'tool') this.result(message, calls.get(message.toolCallId));
      else this.message(message);
      for (const call of message.toolCalls ?? []) {
        const entry = { call, message };
        calls.set(call.id, entry);
        this.call(entry, stateOf(entry));
      }
      following.get(message.id)?.forEach((mark) => this.mark(mark));
    }
  }

  /** `streamed` input came from the agent's side, inside a run. */
  message(message: Message, state?: RowState): void {
    const id = messageRow(message.id);
    const { role, content, subagentRunId } = message;
    const text = role === 'activity' ? '' : contentText(content);
    if (role === 'user' && !subagentRunId && !state) this.#openTurn({ id, kind: 'turn', text });
    else if (role === 'user') this.#add({ id, kind: 'message', text }, subagentRunId);
    else if (role === 'activity')
      this.#add(
        {
          id,
          kind: 'data',
          origin: t('activity'),
          text: message.activityType ?? '',
          subject: clip(asText(content), SUBJECT_LENGTH),
          result: content,
        },
        subagentRunId,
      );
    else if (role === 'reasoning') this.#add({ id, kind: 'reasoning', text, state }, subagentRunId);
    else if (role !== 'assistant')
      this.#add({ id, kind: 'notice', level: 'info', origin: role, text }, subagentRunId);
    else if (text || state) this.#add({ id, kind: 'reply', text, state }, subagentRunId);
  }

  call(entry: CallEntry, state: RowState, startedAt?: number): void {
    const { call, message } = entry;
    const parent = this.#container(message.subagentRunId);
    const last = this.conversation.tree.get(parent)?.last?.row.id;
    const group =
      last !== undefined && this.#groups.get(last) === message.id
        ? last
        : this.#addGroup(callRow(entry), message.id, parent);
    const row: Row = {
      id: callRow(entry),
      kind: 'tool',
      text: call.function.name,
      ...argumentFacts(call),
      state,
      startedAt,
    };
    this.conversation.apply({ type: 'row', row, parent: group });
  }

  result(result: Message, entry: CallEntry | undefined): void {
    const text = contentText(result.content);
    const outcome: RowPatch =
      result.error === NO_RESULT
        ? { state: 'unknown' }
        : {
            result: text || (result.error ?? ''),
            state: result.error || reportsFailure(text) ? 'failed' : 'done',
          };
    const row = this.conversation.tree.get(entry && callRow(entry))?.row;
    if (row) this.update(row.id, { ...outcome, elapsed: row.startedAt && Date.now() - row.startedAt });
    else
      this.#add(
        { id: messageRow(result.id), kind: 'tool', text: result.toolCallId ?? '', ...outcome },
        result.subagentRunId,
      );
  }

  mark({ row, owner, subagent, beforeCall, end }: Mark): void {
    if (end) this.update(this.turn, end);
    if (!row) return;
    const before = this.#groupStartingAt(beforeCall);
    this.conversation.apply({ type: 'row', row, parent: this.#container(owner), before });
    if (subagent !== undefined) this.#subagents.set(subagent, row.id);
  }

  subagentRow(id: string): string | undefined {
    return this.#subagents.get(id);
  }

  update(id: string, patch: RowPatch): void {
    this.conversation.apply({ type: 'update', id, patch });
  }

  /** The group that begins with a call, split off from the calls before it if need be. */
  #groupStartingAt(call: string | undefined): string | undefined {
    const node = this.conversation.tree.get(call);
    const group = node?.parent;
    if (!node?.previous || !group) return group?.row.id;
    const id = this.#addGroup(
      node.row.id,
      this.#groups.get(group.row.id) ?? '',
      group.parent?.row.id,
      group.next?.row.id,
    );
    for (const { row } of group.children.slice(group.children.indexOf(node))) {
      this.conversation.apply({ type: 'remove', id: row.id });
      this.conversation.apply({ type: 'row', row, parent: id });
    }
    return id;
  }

  #addGroup(firstCall: string, message: string, parent: string | undefined, before?: string): string {
    const id = `tools:${firstCall}`;
    this.#groups.set(id, message);
    this.conversation.apply({ type: 'row', row: { id, kind: 'tools', text: '' }, parent, before });
    return id;
  }

  #openTurn(row: Row): void {
    this.#turn = row.id;
    this.#subagents.clear();
    this.conversation.apply({ type: 'row', row });
  }

  #add(row: Row, owner: string | null | undefined): void {
    this.conversation.apply({ type: 'row', row, parent: this.#container(owner) });
  }

  /** A subagent that was never announced still gets a group. */
  #container(owner: string | null | undefined): string {
    const { turn } = this;
    if (!owner) return turn;
    if (!this.#subagents.has(owner))
      this.mark({ subagent: owner, row: { id: `s:${turn}:${owner}`, kind: 'subagent', text: owner } });
    return this.#subagents.get(owner) ?? turn;
  }
}

/** The protocol has no error flag on a result, but frameworks mark their own failures. */
function reportsFailure(text: string): boolean {
  const { error, isError } = asObject(
    text.length < 10_000 && text.startsWith('{') ? parseJson(text) : undefined,
  );
  return Boolean(error) || isError === true || text.startsWith('Error: ');
}
