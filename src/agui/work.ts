import { t } from '@vscode/l10n';
import type { Conversation } from '../conversation/conversation';
import type { RowState } from '../conversation/rows';
import { oneLine } from '../conversation/text';
import type { Drawing } from './drawing';
import type { EventOf } from './events';
import type { Marks } from './marks';
import { subjectId } from './order';

const SUBAGENT_STATES = new Map<string, RowState>([
  ['success', 'done'],
  ['suspended', 'waiting'],
]);

/** One run's steps and subagents: work that has rows but no messages. */
export class Work {
  /** The row of each step. */
  readonly #steps = new Map<string, string>();

  constructor(
    private readonly conversation: Conversation,
    private readonly drawing: Drawing,
    private readonly marks: Marks,
  ) {}

  step(event: EventOf<'STEP_STARTED' | 'STEP_FINISHED'>): void {
    const { stepName: text, subagentRunId: owner } = event;
    if (event.type === 'STEP_STARTED') {
      const row = this.marks.row({ kind: 'data', origin: t('step'), text, state: 'running' }, { owner });
      this.#steps.set(subjectId(event), row);
      return this.conversation.setStatus({ waitingOn: oneLine(text) });
    }
    this.drawing.update(this.#steps.get(subjectId(event)) ?? '', { state: 'done' });
    this.conversation.setStatus({ waitingOn: undefined });
  }

  startSubagent(event: EventOf<'SUBAGENT_STARTED'>): void {
    const { subagentRunId: subagent, parentSubagentRunId: owner } = event;
    const facts = { text: event.name, subject: event.description, state: 'running' as const };
    const row = this.drawing.subagentRow(subagent);
    if (!row) return void this.marks.row({ kind: 'subagent', ...facts }, { subagent, owner });
    // Its output came first and got a group, which nothing has stored yet.
    if (row.state === undefined) this.marks.add({ subagent, row });
    this.drawing.update(row.id, facts);
  }

  endSubagent(event: EventOf<'SUBAGENT_FINISHED' | 'SUBAGENT_ERROR'>): void {
    const { subagentRunId: subagent } = event;
    let state: RowState = 'failed';
    if (event.type === 'SUBAGENT_ERROR') this.marks.notice('error', event.message, subagent);
    else state = SUBAGENT_STATES.get(event.outcome?.type ?? 'success') ?? 'unknown';
    this.drawing.update(this.drawing.subagentRow(subagent)?.id ?? '', { state });
  }
}
