import { t } from '@vscode/l10n';
import type { Conversation } from '../conversation/conversation';
import { isOpen, type NoticeLevel, type RowState, type Usage } from '../conversation/rows';
import { clip, errorText, oneLine } from '../conversation/text';
import { asObject, asText, isObject, type JsonObject } from '../json';
import { Chunks } from './chunks';
import { callRow, preview, type Drawing } from './drawing';
import { bareRunEvent, isDelta, readEvent, Violation, type AguiEvent, type EventOf } from './events';
import type { RunEnd } from './interrupts/dialect';
import { pauseOf, waitingCalls } from './interrupts/pause';
import { Resumption, type Answered } from './interrupts/resumption';
import { Items } from './items';
import { LegacyShapes } from './legacy';
import { Marks } from './marks';
import { Order } from './order';
import { addUsage, stateOf, usageOf } from './outcome';
import { Patcher } from './patch';
import { Shortcut } from './shortcut';
import type { Pause, Thread } from './thread';
import { Tracer, type TraceLine } from './trace';
import { Work } from './work';

/** A stream that is wrong throughout would otherwise bury the conversation in reports. */
const MAX_REPORTS = 20;
const SUMMARY_LENGTH = 200;
const DATA_LENGTH = 5_000;

/** The person pressed Stop, and the server has or has not said that it obeyed. */
export type Stop = 'confirmed' | 'unconfirmed';

/** Decodes one response stream into a thread and its rows. */
export class Run {
  readonly #legacy = new LegacyShapes();
  readonly #chunks = new Chunks();
  readonly #order = new Order();
  readonly #tracer = new Tracer();
  readonly #patcher = new Patcher();
  readonly #items: Items;
  readonly #shortcut: Shortcut;
  readonly #marks: Marks;
  readonly #work: Work;
  #outcome: RowState | undefined;
  #usage: Usage | null | undefined;
  #announced: RunEnd['announced'][number][] = [];
  readonly #sources = new Set<string | undefined>();
  #resumption: Resumption | undefined;
  #broken = false;
  #reports = 0;

  constructor(
    private readonly conversation: Conversation,
    private readonly thread: Thread,
    private readonly drawing: Drawing,
    private readonly checkOrder: boolean,
  ) {
    this.#marks = new Marks(thread, drawing);
    this.#items = new Items(conversation, thread, drawing, this.#marks, this.#patcher);
    this.#shortcut = new Shortcut(conversation, this.#items);
    this.#work = new Work(conversation, drawing, this.#marks);
    drawing.update(drawing.turn, { state: 'running' });
  }

  /** The agent has said how the run ended, though the stream may go on. */
  get hasOutcome(): boolean {
    return this.#outcome !== undefined;
  }

  /** Why the agent turned this run's answers down, if it did. */
  get objection(): string | undefined {
    return this.#resumption?.objection;
  }

  /** This run's request carried the answers to the thread's pause. */
  resume(answers: readonly Answered[], onAccepted?: () => void): void {
    const { drawing, thread } = this;
    // Whatever was suspended runs again only if the agent says so.
    for (const { row } of this.conversation.tree.get(drawing.turn)?.descendants() ?? [])
      if (row.state === 'waiting') drawing.update(row.id, { state: 'unknown' });
    this.#resumption = new Resumption(thread, drawing, this.#marks, answers, onAccepted);
    drawing.update(drawing.turn, { state: 'running' });
  }

  /** Takes one parsed event. Whatever is wrong with it costs only itself. */
  feed(value: unknown): void {
    if (!isObject(value)) return this.#violation('An event is not a JSON object, or nests too deeply');
    if (this.#shortcut.take(value)) return;
    try {
      const event = readEvent(this.#legacy.translate(value));
      if (event) this.#take(event, value);
      else this.#unknown(value);
    } catch (error) {
      this.#reportError(error);
      const bare = bareRunEvent(value);
      if (bare) this.#take(bare, value);
    }
  }

  warn(text: string): void {
    this.#report('warning', text);
  }

  /** The stream is over, however it ended. */
  end(stop?: Stop): void {
    const { conversation, drawing, thread } = this;
    this.#items.close();
    const reported = this.#reportedState(stop);
    if (reported === 'truncated')
      this.#marks.notice('warning', t('The stream ended before the run did. What came is kept.'));
    if (reported === 'abandoned')
      this.#marks.notice(
        'info',
        t('The request is closed. The agent has not confirmed the stop, so it may still be working.'),
      );
    this.#resumption?.end(reported, waitingCalls(thread));
    const ended = thread.data.pause ? 'waiting' : reported;
    const state = this.#broken && reported !== 'failed' ? 'broken' : ended;
    const unfinished = reported === 'cancelled' ? 'cancelled' : 'unknown';
    const leftover = this.#settleCalls(unfinished);
    const usage = addUsage(conversation.tree.get(drawing.turn)?.row.usage, this.#usage ?? null);
    conversation.apply({ type: 'end', id: drawing.turn, state, unfinished });
    this.#marks.add({ end: { state, usage }, cancelled: unfinished === 'cancelled' ? leftover : undefined });
    conversation.setStatus({ waitingOn: undefined });
  }

  #reportedState(stop: Stop | undefined): RowState {
    // Older runtimes end a run that they stopped as a success.
    if (stop === 'confirmed' && (this.#outcome ?? 'done') === 'done') return 'cancelled';
    return this.#outcome ?? (stop ? 'abandoned' : 'truncated');
  }

  /** Gives each open call its last state. Returns the rows of those that no interrupt holds. */
  #settleCalls(unfinished: RowState): string[] {
    const interrupted = waitingCalls(this.thread);
    const leftover: string[] = [];
    for (const entry of this.thread.unanswered()) {
      const row = this.conversation.tree.get(callRow(entry))?.row;
      if (interrupted.has(entry.call.id)) {
        this.drawing.update(callRow(entry), { state: 'waiting' });
      } else if (row && isOpen(row)) {
        this.drawing.update(row.id, { state: unfinished });
        leftover.push(row.id);
      }
    }
    return leftover;
  }

  #take(event: AguiEvent, value: JsonObject): void {
    const reports = this.#reports;
    let expanded: AguiEvent[] = [];
    let line: TraceLine;
    try {
      expanded = this.#chunks.expand(event);
    } finally {
      line = this.#tracer.frame(event, expanded, this.conversation.mask.hasAnswers);
      this.conversation.apply(line);
    }
    for (const each of expanded) this.#step(each);
    const [first] = expanded;
    if (first && isDelta(first) && this.#reports === reports)
      this.#shortcut.allow({ value, line, event: first });
  }

  #unknown(value: JsonObject): void {
    const type = oneLine(asText(value.type));
    this.conversation.apply({ type: 'trace', label: type, tag: '', text: asText(value) });
    this.warn(t('Skipped an event of the unknown type {0}.', type));
  }

  #step(event: AguiEvent): void {
    const broken = this.checkOrder ? this.#order.check(event) : undefined;
    if (broken) this.#violation(broken);
    const endsRun = event.type === 'RUN_ERROR' || (event.type === 'RUN_FINISHED' && !this.#outcome);
    try {
      if (!broken || endsRun) this.#apply(event);
    } catch (error) {
      this.#reportError(error);
    }
  }

  #apply(event: AguiEvent): void {
    const items = this.#items;
    this.#resumption?.notice(event);
    switch (event.type) {
      case 'TEXT_MESSAGE_CONTENT':
      case 'REASONING_MESSAGE_CONTENT':
      case 'TOOL_CALL_ARGS':
        return items.append(event, event.delta);
      case 'TOOL_CALL_END':
        return items.endCall(event);
      case 'TEXT_MESSAGE_START':
      case 'REASONING_MESSAGE_START':
        return void items.startMessage(event);
      case 'TEXT_MESSAGE_END':
      case 'REASONING_MESSAGE_END':
        return items.endMessage(event);
      case 'TOOL_CALL_START':
        return items.startCall(event);
      case 'TOOL_CALL_RESULT':
        return items.result(event);
      case 'ACTIVITY_SNAPSHOT':
      case 'ACTIVITY_DELTA':
        return items.activity(event);
      case 'REASONING_ENCRYPTED_VALUE':
        return items.encrypted(event);
      case 'STATE_SNAPSHOT':
      case 'STATE_DELTA':
        return this.#changeState(event);
      case 'MESSAGES_SNAPSHOT':
        this.thread.reconcile(event.messages, this.#marks.own);
        return items.redraw();
      case 'STEP_STARTED':
      case 'STEP_FINISHED':
        return this.#work.step(event);
      case 'SUBAGENT_STARTED':
        return this.#work.startSubagent(event);
      case 'SUBAGENT_FINISHED':
      case 'SUBAGENT_ERROR':
        return this.#work.endSubagent(event);
      case 'RUN_STARTED':
        this.#outcome = undefined;
        this.#announced = [];
        this.#setPause(undefined);
        return;
      case 'RUN_FINISHED':
      case 'RUN_ERROR':
        return this.#finish(event);
      case 'CUSTOM':
        if (event.name === 'on_interrupt')
          this.#announced.push({ value: event.value, raw: asObject(event.rawEvent) });
        return;
      case 'RAW':
        return void this.#sources.add(event.source);
      // Chunks are expanded by now, and the rest show only in arrival order.
      case 'TEXT_MESSAGE_CHUNK':
      case 'TOOL_CALL_CHUNK':
      case 'REASONING_MESSAGE_CHUNK':
      case 'REASONING_START':
      case 'REASONING_END':
        return;
    }
  }

  #finish(event: EventOf<'RUN_FINISHED' | 'RUN_ERROR'>): void {
    const { data } = this.thread;
    for (const entry of event.usage ?? []) {
      this.#usage = addUsage(this.#usage, usageOf(entry));
      if (entry.model) this.conversation.setStatus({ model: oneLine(asText(entry.model)) });
    }
    if (event.type === 'RUN_ERROR') {
      this.#outcome = 'failed';
      this.#setPause(undefined);
      return this.#marks.notice('error', event.code ? `${event.message} (${event.code})` : event.message);
    }
    if (this.#outcome === 'failed') return;
    const { outcome, metadata = {} } = event;
    const interrupts = (outcome?.type === 'interrupt' && outcome.interrupts) || [];
    const signs = { announced: this.#announced, openCalls: this.#items.unanswered, sources: this.#sources };
    this.#setPause(outcome?.type === 'cancelled' ? undefined : pauseOf({ interrupts, metadata, ...signs }));
    this.#outcome = data.pause ? 'waiting' : stateOf(event);
    if (outcome?.type === 'interrupt' && interrupts.length === 0)
      this.#violation('An interrupt outcome names no interrupt');
    if (event.result !== undefined) {
      const facts = dataFacts(asText(event.result), event.result);
      this.#marks.row({ kind: 'data', origin: t('result'), text: '', ...facts });
    }
  }

  /** A pause whose answers the agent has not taken outlasts the run that carried them. */
  #setPause(pause: Pause | undefined): void {
    if (this.#resumption?.isAccepted ?? true) this.thread.data.pause = pause;
  }

  /** State belongs to no call, so its row goes before the call that it came inside. */
  #changeState(event: EventOf<'STATE_SNAPSHOT' | 'STATE_DELTA'>): void {
    const { data } = this.thread;
    const isWhole = event.type === 'STATE_SNAPSHOT';
    const facts = isWhole
      ? dataFacts(preview(event.snapshot, SUMMARY_LENGTH), event.snapshot)
      : dataFacts(event.delta.map(({ op, path }) => `${asText(op)} ${asText(path)}`).join(', '), event.delta);
    data.state = isWhole ? event.snapshot : this.#patcher.apply(data.state, event.delta);
    const beforeCall = this.#items.oldestOpenCall;
    const { last } = this.#marks;
    if (last?.row?.origin === 'state' && last.beforeCall === beforeCall)
      this.drawing.update(last.row.id, facts);
    else this.#marks.row({ kind: 'data', origin: 'state', text: '', ...facts }, { beforeCall });
  }

  #reportError(error: unknown): void {
    if (error instanceof Violation) this.#violation(error.message);
    else this.warn(t('Not applied: {0}', oneLine(errorText(error), 500)));
  }

  #violation(rule: string): void {
    this.#broken = true;
    this.#report('protocol', t('The agent broke the protocol: {0}.', clip(rule, 500)));
  }

  #report(level: NoticeLevel, text: string): void {
    this.conversation.apply({ type: 'trace', label: level, tag: '', text });
    if (++this.#reports <= MAX_REPORTS) this.#marks.notice(level, text);
    if (this.#reports === MAX_REPORTS)
      this.#marks.notice('warning', t('Further reports on this run show only in arrival order.'));
  }
}

const dataFacts = (summary: string, value: unknown): { subject: string; result: string } => ({
  subject: clip(summary, SUMMARY_LENGTH),
  result: clip(asText(value, 2), DATA_LENGTH),
});
