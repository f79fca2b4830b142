import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { Conversation } from '../conversation/conversation';
import type { NoticeLevel, Row, RowState, Usage } from '../conversation/rows';
import { clip, errorText, oneLine } from '../conversation/text';
import { asNumber, asObject, asText, isObject, parseJson, type JsonObject } from '../json';
import { Chunks } from './chunks';
import { callRow, type Drawing } from './drawing';
import { readEvent, Violation, type AguiEvent, type EventOf, type Interrupt } from './events';
import { LEGACY_REASON } from './interrupts';
import { Items } from './items';
import { LegacyShapes } from './legacy';
import { Order } from './order';
import { patched } from './patch';
import type { Mark, Thread } from './thread';
import { traceOf } from './trace';

/** A stream that is wrong throughout would otherwise bury the conversation in reports. */
const MAX_REPORTS = 20;
const DATA_LENGTH = 5_000;

/** Decodes one response stream into a thread and its rows. */
export class Run {
  readonly #legacy = new LegacyShapes();
  readonly #chunks = new Chunks();
  readonly #order = new Order();
  readonly #items: Items;
  readonly #marks = new Set<Mark>();
  readonly #steps = new Map<string, string>();
  #outcome: RowState | undefined;
  #usage: Usage | undefined;
  #legacyInterrupt: Interrupt | undefined;
  #broken = false;
  #reports = 0;

  constructor(
    private readonly conversation: Conversation,
    private readonly thread: Thread,
    private readonly drawing: Drawing,
    private readonly checkOrder: boolean,
  ) {
    this.#items = new Items(conversation, thread, drawing);
    drawing.update(drawing.turn, { state: 'running' });
  }

  /** Takes one parsed event. Whatever is wrong with it costs only itself. */
  feed(value: unknown): void {
    try {
      if (!isObject(value)) throw new Violation('An event is not a JSON object, or nests too deeply');
      const event = readEvent(this.#legacy.translate(value));
      if (!event) {
        this.conversation.apply({
          type: 'trace',
          label: oneLine(asText(value.type)),
          tag: '',
          text: asText(value),
        });
        return this.warn(t('Skipped an event of the unknown type {0}.', oneLine(asText(value.type))));
      }
      this.conversation.apply(traceOf(event));
      for (const expanded of this.#chunks.expand(event)) this.#step(expanded);
    } catch (error) {
      if (error instanceof Violation) this.#violation(error.message);
      else this.warn(t('Not applied: {0}', errorText(error).split('\n', 1)[0] ?? ''));
    }
  }

  warn(text: string): void {
    this.#report('warning', text);
  }

  /** The stream is over, however it ended. */
  end(stopped: boolean): void {
    const { drawing, thread } = this;
    for (const event of this.#chunks.closeAll()) if (this.#outcome) this.#step(event);
    this.#items.close();
    const cut = stopped ? 'cancelled' : 'truncated';
    const state = this.#broken && this.#outcome !== 'failed' ? 'broken' : (this.#outcome ?? cut);
    if (!this.#outcome && !stopped)
      this.#notice('warning', t('The stream ended before the run did. What came is kept.'));
    const waiting = new Set(thread.data.interrupts.map(({ toolCallId }) => toolCallId));
    for (const entry of thread.unanswered()) {
      const wasWaiting = this.conversation.tree.get(callRow(entry))?.row.state === 'waiting';
      if (waiting.has(entry.call.id) || wasWaiting)
        drawing.update(callRow(entry), { state: waiting.has(entry.call.id) ? 'waiting' : 'unknown' });
    }
    const before = this.conversation.tree.get(drawing.turn)?.row.usage;
    const usage = before === null || !this.#usage ? null : addUsage(before, this.#usage);
    this.conversation.apply({
      type: 'end',
      id: drawing.turn,
      state,
      unfinished: state === 'cancelled' ? 'cancelled' : 'unknown',
    });
    this.#mark({ end: { state, usage } });
    this.conversation.setStatus({ waitingOn: undefined });
  }

  #step(event: AguiEvent): void {
    const broken = this.checkOrder ? this.#order.check(event) : undefined;
    if (broken) this.#violation(broken);
    if (!broken || event.type === 'RUN_FINISHED' || event.type === 'RUN_ERROR') this.#apply(event);
  }

  #apply(event: AguiEvent): void {
    const items = this.#items;
    switch (event.type) {
      case 'TEXT_MESSAGE_CONTENT':
      case 'REASONING_MESSAGE_CONTENT':
        return items.content(event);
      case 'TEXT_MESSAGE_START':
      case 'REASONING_MESSAGE_START':
        return void items.startMessage(event);
      case 'TEXT_MESSAGE_END':
      case 'REASONING_MESSAGE_END':
        return items.endMessage(event);
      case 'TOOL_CALL_START':
        return items.startCall(event);
      case 'TOOL_CALL_ARGS':
      case 'TOOL_CALL_END':
        return items.continueCall(event);
      case 'TOOL_CALL_RESULT':
        return items.result(event);
      case 'ACTIVITY_SNAPSHOT':
      case 'ACTIVITY_DELTA':
        return items.activity(event);
      case 'REASONING_ENCRYPTED_VALUE':
        return items.encrypted(event);
      case 'STATE_SNAPSHOT':
        return this.#setState(event.snapshot, JSON.stringify(event.snapshot), event.snapshot);
      case 'STATE_DELTA':
        return this.#setState(
          patched(this.thread.data.state, event.delta),
          event.delta.map(describeOperation).join(', '),
          event.delta,
        );
      case 'MESSAGES_SNAPSHOT':
        this.thread.reconcile(event.messages, this.#marks);
        this.drawing.all(this.thread.data, (entry) => items.stateOf(entry));
        items.redrawOpen();
        return this.drawing.update(this.drawing.turn, { state: 'running' });
      case 'STEP_STARTED':
      case 'STEP_FINISHED':
        return this.#workStep(event);
      case 'SUBAGENT_STARTED':
      case 'SUBAGENT_FINISHED':
      case 'SUBAGENT_ERROR':
        return this.#subagent(event);
      case 'RUN_STARTED':
        this.#outcome = undefined;
        this.thread.data.interrupts = [];
        return;
      case 'RUN_FINISHED':
      case 'RUN_ERROR':
        return this.#finish(event);
      case 'CUSTOM':
        // Older LangGraph adapters pause this way, and then finish the run as a success.
        if (event.name === 'on_interrupt') this.#legacyInterrupt = legacyInterrupt(event.value);
        return;
    }
  }

  #finish(event: EventOf<'RUN_FINISHED' | 'RUN_ERROR'>): void {
    const { data } = this.thread;
    this.#countUsage(event.usage ?? []);
    if (event.type === 'RUN_ERROR') {
      this.#outcome = 'failed';
      data.interrupts = [];
      return this.#notice('error', event.code ? `${event.message} (${event.code})` : event.message);
    }
    if (this.#outcome === 'failed') return;
    const type = event.outcome?.type ?? 'success';
    data.interrupts =
      type === 'interrupt'
        ? (event.outcome?.interrupts ?? [])
        : this.#legacyInterrupt
          ? [this.#legacyInterrupt]
          : [];
    this.#outcome =
      data.interrupts.length > 0
        ? 'waiting'
        : type === 'success'
          ? 'done'
          : type === 'cancelled'
            ? 'cancelled'
            : 'unknown';
    if (type === 'interrupt' && data.interrupts.length === 0)
      throw new Violation('An interrupt outcome names no interrupt');
    if (event.result !== undefined)
      this.#mark({ row: dataRow(t('result'), asText(event.result), event.result) });
  }

  #countUsage(entries: readonly JsonObject[]): void {
    for (const entry of entries) {
      const [input, output] = [asNumber(entry.inputTokens), asNumber(entry.outputTokens)];
      if (input !== undefined && output !== undefined) this.#usage = addUsage(this.#usage, { input, output });
      if (entry.model) this.conversation.setStatus({ model: oneLine(asText(entry.model)) });
    }
  }

  /** State belongs to no call, so its row goes before the call that it came inside. */
  #setState(state: unknown, summary: string, change: unknown): void {
    const { data } = this.thread;
    data.state = state;
    const row = dataRow('state', summary, change);
    const beforeCall = this.#items.oldestOpenCall;
    const last = data.marks.at(-1);
    const follows =
      last?.row?.origin === 'state' &&
      this.#marks.has(last) &&
      last.beforeCall === beforeCall &&
      last.after === data.messages.at(-1)?.id;
    if (follows && last.row) this.drawing.update(last.row.id, { subject: row.subject, result: row.result });
    else this.#mark({ row, beforeCall });
  }

  #workStep({ type, stepName, subagentRunId: owner }: EventOf<'STEP_STARTED' | 'STEP_FINISHED'>): void {
    const key = JSON.stringify([owner, stepName]);
    if (type === 'STEP_STARTED')
      this.#steps.set(
        key,
        this.#row({ kind: 'data', origin: t('step'), text: stepName, state: 'running' }, { owner }),
      );
    else this.drawing.update(this.#steps.get(key) ?? '', { state: 'done' });
    this.conversation.setStatus({ waitingOn: type === 'STEP_STARTED' ? oneLine(stepName) : undefined });
  }

  #subagent(event: EventOf<'SUBAGENT_STARTED' | 'SUBAGENT_FINISHED' | 'SUBAGENT_ERROR'>): void {
    const { subagentRunId: subagent } = event;
    const row = this.drawing.subagentRow(subagent);
    if (event.type === 'SUBAGENT_STARTED') {
      const facts = { text: event.name, subject: event.description, state: 'running' as const };
      if (row) this.drawing.update(row, facts);
      else this.#row({ kind: 'subagent', ...facts }, { subagent, owner: event.parentSubagentRunId });
      return;
    }
    if (event.type === 'SUBAGENT_ERROR')
      this.#row({ kind: 'notice', level: 'error', text: event.message }, { owner: subagent });
    const state =
      event.type === 'SUBAGENT_ERROR' ? 'failed' : event.outcome?.type === 'suspended' ? 'waiting' : 'done';
    this.drawing.update(this.drawing.subagentRow(subagent) ?? '', { state });
  }

  #violation(rule: string): void {
    this.#broken = true;
    this.#report('protocol', t('The agent broke the protocol: {0}.', clip(rule, 500)));
  }

  #report(level: NoticeLevel, text: string): void {
    this.conversation.apply({ type: 'trace', label: level, tag: '', text });
    if (++this.#reports <= MAX_REPORTS) this.#notice(level, text);
    if (this.#reports === MAX_REPORTS)
      this.#notice('warning', t('Further reports on this run show only in arrival order.'));
  }

  #notice(level: NoticeLevel, text: string): void {
    this.#row({ kind: 'notice', level, text });
  }

  #row(row: Omit<Row, 'id'>, place?: Mark): string {
    const id = randomUUID();
    this.#mark({ ...place, row: { id, ...row } });
    return id;
  }

  #mark(mark: Mark): void {
    const { marks, messages } = this.thread.data;
    mark.after = messages.at(-1)?.id;
    marks.push(mark);
    this.#marks.add(mark);
    this.drawing.mark(mark);
  }
}

const addUsage = (a: Usage | undefined, b: Usage): Usage => ({
  input: (a?.input ?? 0) + b.input,
  output: (a?.output ?? 0) + b.output,
});

const describeOperation = ({ op, path }: JsonObject): string => `${asText(op)} ${asText(path)}`;

const dataRow = (origin: string, summary: string, value: unknown): Row => ({
  id: randomUUID(),
  kind: 'data',
  origin,
  text: '',
  subject: clip(summary, 200),
  result: clip(asText(value, 2), DATA_LENGTH),
});

function legacyInterrupt(value: unknown): Interrupt {
  const parsed = typeof value === 'string' ? (parseJson(value) ?? value) : value;
  const { message, question } = asObject(parsed);
  return {
    id: randomUUID(),
    reason: LEGACY_REASON,
    message: asText(message ?? question ?? parsed),
    metadata: isObject(parsed) ? parsed : undefined,
  };
}
