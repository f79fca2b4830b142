import { t } from '@vscode/l10n';
import type { RowState } from '../../conversation/rows';
import { callRow, type Drawing } from '../drawing';
import type { AguiEvent, Message } from '../events';
import type { Marks } from '../marks';
import type { Thread } from '../thread';
import { standard } from './dialects/standard';
import { isHelperCall, mayBeHelperCall } from './helperCalls';
import { dialectOf, type Question } from './pause';

/** An answer as the thread records it. */
export interface Answered {
  readonly question: Question;
  /** Absent when a recording does not say. */
  readonly shown?: string;
  readonly declines: boolean;
  /** The result that its call gets if the agent reports none. */
  readonly result?: Message;
}

/**
 * Events that an agent sends only once it has gone on. A server that refuses the answers can still
 * send a start, steps and snapshots before its error.
 */
const PROGRESS = /^(?:TEXT_MESSAGE_|REASONING_|TOOL_CALL_RESULT|RUN_FINISHED)/;

/** The part of a run that answers a pause. The pause is over only when the run shows that the agent has gone on. */
export class Resumption {
  #isAccepted = false;
  #objection: string | undefined;
  readonly #rows: string[];

  constructor(
    private readonly thread: Thread,
    private readonly drawing: Drawing,
    private readonly marks: Marks,
    private readonly answers: readonly Answered[],
    private readonly onAccepted?: () => void,
  ) {
    this.#rows = answers.map(({ question, shown }) =>
      // The stored turn is cut off until this run's own end follows.
      marks.row(
        { kind: 'answer', text: question.text, subject: shown, state: 'running' },
        { end: { state: 'truncated' } },
      ),
    );
    for (const row of this.#calls(({ shown, declines }) => shown !== undefined && !declines))
      drawing.update(row, { state: 'running' });
  }

  get isAccepted(): boolean {
    return this.#isAccepted;
  }

  /** Why the agent turned the answers down, if it did. */
  get objection(): string | undefined {
    return this.#objection;
  }

  /** Call it before the event is applied. */
  notice(event: AguiEvent): void {
    const { pause } = this.thread.data;
    if (this.#isAccepted || !pause) return;
    if (event.type === 'RUN_ERROR')
      this.#objection = t('The agent answered with an error: {0}', event.message);
    if (event.type === 'RUN_FINISHED')
      this.#objection ??= dialectOf(pause).objection?.(pause.interrupts, event.outcome?.interrupts ?? []);
    if (this.#objection !== undefined || !this.#showsProgress(event)) return;
    const declined = this.#calls(({ declines }) => declines);
    // Only a dialect that we know is sure to have obeyed a refusal.
    const isSure = pause.dialect !== standard.name;
    this.#isAccepted = true;
    this.thread.data.pause = undefined;
    if (declined.length > 0) this.marks.add(isSure ? { refused: declined } : { cancelled: declined });
    this.#settleRows((shown) => (shown === undefined ? 'unknown' : 'done'));
    this.onAccepted?.();
  }

  /** The run is over. `waiting` holds the calls that it has asked about again. */
  end(reported: RowState, waiting: ReadonlySet<string>): void {
    if (!this.#isAccepted)
      return this.#settleRows(() => (this.#objection === undefined ? 'unknown' : 'failed'));
    const hasFinished = reported === 'done' || reported === 'waiting';
    for (const { result, declines } of this.answers) {
      const entry = this.thread.call(result?.toolCallId);
      if (!result || !entry || entry.result || waiting.has(entry.call.id)) continue;
      if (!hasFinished && !declines && !isHelperCall(entry.call)) continue;
      this.thread.addResult(result);
      this.drawing.result(result, entry);
      if (declines) this.marks.add({ refused: [callRow(entry)] });
    }
  }

  #showsProgress(event: AguiEvent): boolean {
    if (event.type !== 'TOOL_CALL_START') return PROGRESS.test(event.type);
    // Some agents announce the waiting call again before they read the answer.
    return !this.thread.call(event.toolCallId) && !mayBeHelperCall(event.toolCallName);
  }

  /** The rows of the unanswered calls whose answer fits. */
  #calls(fits: (answer: Answered) => boolean): string[] {
    return this.answers.filter(fits).flatMap(({ question }) => {
      const entry = this.thread.call(question.card.action?.callId);
      return entry && !entry.result ? callRow(entry) : [];
    });
  }

  #settleRows(stateOf: (shown: string | undefined) => RowState): void {
    for (const [at, row] of this.#rows.entries())
      this.drawing.update(row, { state: stateOf(this.answers[at]?.shown) });
  }
}
