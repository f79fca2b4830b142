import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { Conversation } from '../conversation/conversation';
import type { Row, RowPatch, RowState } from '../conversation/rows';
import { clip } from '../conversation/text';
import { asObject, asText, isObject, jsonStart, parseJson } from '../json';
import type { Message, ToolCall } from './events';
import { isHelperCall } from './interrupts/helperCalls';
import { NO_RESULT, type CallEntry, type Mark, type ThreadData } from './thread';

const SUBJECT_LENGTH = 300;
/** Deeper subagents show at this depth. */
const MAX_SUBAGENT_DEPTH = 20;

export const messageRow = (id: string): string => `m:${id}`;
export const callRow = ({ call, message }: CallEntry): string =>
  `c:${message.id.length}:${message.id}:${call.id}`;

export const preview = (value: unknown, length: number): string => clip(jsonStart(value, length), length);

/** Content as text. Media is named, never fetched. */
function contentText(content: unknown): string {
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

  /** The rows of calls that are known not to have run. */
  readonly #refused = new Set<string>();

  constructor(private readonly conversation: Conversation) {}

  get turn(): string {
    return this.#turn ?? this.openTurn();
  }

  /** Without `input`, the turn is for a run whose request is not known. */
  openTurn(input = { id: `turn:${randomUUID()}`, text: '' }): string {
    this.#turn = input.id;
    this.#subagents.clear();
    this.conversation.apply({ type: 'row', row: { id: input.id, kind: 'turn', text: input.text } });
    return input.id;
  }

  /** `stateOf` gives the state of a call that has no result. */
  all({ messages, marks }: ThreadData, stateOf: (entry: CallEntry) => RowState): void {
    this.conversation.apply({ type: 'reset' });
    this.#turn = undefined;
    this.#subagents.clear();
    this.#groups.clear();
    this.#refused.clear();
    const following = new Map<string | undefined, Mark[]>();
    for (const mark of marks) if (!following.get(mark.after)?.push(mark)) following.set(mark.after, [mark]);
    const late = new Set(marks.map((mark) => mark.late));
    const held = new Map<string | undefined, () => void>();
    const place = (row: string, draw: () => void): unknown => (late.has(row) ? held.set(row, draw) : draw());
    const drawMark = (mark: Mark): void => {
      held.get(mark.late)?.();
      held.delete(mark.late);
      this.mark(mark);
    };
    const calls = new Map<string | null | undefined, CallEntry>();
    following.get(undefined)?.forEach(drawMark);
    for (const message of messages) {
      const answered = calls.get(message.toolCallId);
      if (message.role !== 'tool') place(messageRow(message.id), () => this.message(message));
      else if (answered && held.has(callRow(answered))) answered.result = message;
      else this.result(message, answered);
      for (const call of message.toolCalls ?? []) {
        const entry: CallEntry = { call, message };
        calls.set(call.id, entry);
        place(callRow(entry), () => {
          this.call(entry, stateOf(entry));
          if (entry.result) this.result(entry.result, entry);
        });
      }
      following.get(message.id)?.forEach(drawMark);
    }
  }

  /** `state` is given for a message that is streaming, which never opens a turn. */
  message(message: Message, state?: RowState): void {
    const id = messageRow(message.id);
    const { role, content, subagentRunId: owner } = message;
    if (role === 'activity') return this.#add(activityRow(id, message), owner);
    const text = contentText(content);
    switch (role) {
      case 'user':
        return owner || state
          ? this.#add({ id, kind: 'message', text }, owner)
          : void this.openTurn({ id, text });
      case 'reasoning':
        return this.#add({ id, kind: 'reasoning', text, state }, owner);
      case 'assistant':
        return text || state ? this.#add({ id, kind: 'reply', text, state }, owner) : undefined;
      default:
        return this.#add({ id, kind: 'notice', level: 'info', origin: role, text }, owner);
    }
  }

  call(entry: CallEntry, state: RowState, startedAt?: number): void {
    const { call, message } = entry;
    if (isHelperCall(call)) return;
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
    if (result.error === NO_RESULT || (entry && isHelperCall(entry.call))) return;
    const text = contentText(result.content);
    const row = this.conversation.tree.get(entry && callRow(entry))?.row;
    const reported = result.error || reportsFailure(text) ? 'failed' : 'done';
    const outcome: RowPatch = {
      result: text || (result.error ?? ''),
      state:
        row?.state !== 'cancelled'
          ? reported
          : this.#refused.has(row.id)
            ? 'cancelled'
            : whenRefused(reported),
    };
    if (row) this.update(row.id, { ...outcome, elapsed: row.startedAt && Date.now() - row.startedAt });
    else
      this.#add(
        { id: messageRow(result.id), kind: 'tool', text: result.toolCallId ?? '', ...outcome },
        result.subagentRunId,
      );
  }

  mark({ row, owner, subagent, beforeCall, end, cancelled = [], refused = [] }: Mark): void {
    if (end) this.update(this.turn, end);
    for (const id of cancelled) {
      const state = this.conversation.tree.get(id)?.row.state;
      if (state) this.update(id, { state: whenRefused(state) });
    }
    for (const id of refused) {
      this.#refused.add(id);
      this.update(id, { state: 'cancelled' });
    }
    if (!row) return;
    const before = this.#groupStartingAt(beforeCall);
    const container = this.#container(owner);
    const parent = subagent === undefined ? container : this.#withinDepth(container);
    this.conversation.apply({ type: 'row', row, parent, before });
    if (subagent !== undefined) this.#subagents.set(subagent, row.id);
  }

  subagentRow(id: string): Row | undefined {
    return this.conversation.tree.get(this.#subagents.get(id))?.row;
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

  #add(row: Row, owner: string | null | undefined): void {
    this.conversation.apply({ type: 'row', row, parent: this.#container(owner) });
  }

  #withinDepth(container: string): string | undefined {
    const node = this.conversation.tree.get(container);
    let depth = 0;
    for (let each = node; each?.row.kind === 'subagent'; each = each.parent) depth++;
    return depth < MAX_SUBAGENT_DEPTH ? container : node?.parent?.row.id;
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

/** A refused call's result is usually the refusal in words, but only its text can tell. */
function whenRefused(state: RowState): RowState {
  if (state === 'unknown' || state === 'running') return 'cancelled';
  return state === 'done' ? 'unknown' : state;
}

const activityRow = (id: string, { activityType, content }: Message): Row => ({
  id,
  kind: 'data',
  origin: t('activity'),
  text: activityType ?? '',
  subject: preview(content, SUBJECT_LENGTH),
  // Patches change the content in place, and views remember its text by identity.
  result: isObject(content) ? { ...content } : content,
});

/** The protocol has no error flag on a result, but frameworks mark their own failures. */
function reportsFailure(text: string): boolean {
  const { error, isError } = asObject(
    text.length < 10_000 && text.startsWith('{') ? parseJson(text) : undefined,
  );
  return Boolean(error) || isError === true || text.startsWith('Error: ');
}
