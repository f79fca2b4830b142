import { t } from '@vscode/l10n';
import type { ChatContext } from '../chat/connection';
import type { Conversation } from '../conversation/conversation';
import { Pieces } from '../conversation/mask';
import { isInput, type Row } from '../conversation/rows';
import { oneLine } from '../conversation/text';
import { asNumber, asObject, asString, asStrings, asText, writeJson, type JsonObject } from '../json';
import type { Chain } from './chain';
import { historyRows } from './history';
import { originOf } from './inputs';
import { Pages } from './pages';
import { readNodes } from './presentation';
import { Prompts } from './prompts';
import { ServerQueue } from './queue';
import { Secrets } from './secrets';
import { statusOf } from './state';
import { deltaStream, traceOf } from './trace';
import { Turns } from './turns';
import { MAIN_SESSION, readDisplay } from './wire';

/** What the stream says that is not for the transcript. */
export interface Signals {
  /** `needsSnapshot` may have come to hold. */
  stale?(): void;
  /** The stream now shows another agent, which our POSTs would not reach. */
  moved?(): void;
  agentRemoved?(name: string): void;
  rewindList?(text: string): void;
}

/** Turns the `_reyn` blocks of one chat's streams into frames. */
export class ReynDecoder {
  readonly queue: ServerQueue;
  readonly prompts: Prompts;
  readonly secrets: Secrets;
  readonly pages: Pages;
  /** STATE, with every delta merged in. */
  state: JsonObject = {};
  readonly #conversation: Conversation;
  readonly #turns: Turns;
  readonly #loggedDeltas: Pieces;
  #rows = 0;
  #snapshots = 0;
  #hasGap = false;

  constructor(
    private readonly context: ChatContext,
    private readonly signals: Signals = {},
  ) {
    const conversation = (this.#conversation = context.conversation);
    this.#turns = new Turns(conversation, this.#newId, () => this.markStale());
    this.#loggedDeltas = new Pieces(conversation.mask);
    this.pages = new Pages(conversation);
    this.queue = new ServerQueue(context);
    this.secrets = new Secrets(context.memory, conversation.mask);
    this.prompts = new Prompts(conversation, this.secrets, () => this.#turns.runningTurn);
  }

  /** A new stream, opened at an idle moment, would show a truer transcript. */
  get needsSnapshot(): boolean {
    return this.#hasGap || this.prompts.inDoubt;
  }

  markStale(): void {
    this.#hasGap = true;
    this.pages.gapOpened();
    this.signals.stale?.();
  }

  /** A new stream always lands in the main session. */
  streamOpened(): void {
    if ((this.#conversation.status.session ?? MAIN_SESSION) !== MAIN_SESSION)
      this.#enterSession(MAIN_SESSION);
  }

  /** `event` is the whole event, which holds the block and some fields beside it. */
  decode(block: JsonObject, event: JsonObject): void {
    this.secrets.takeAnswers(block, this.#knowsPrompt);
    this.context.log.trace(() => writeJson({ ...this.#logged(block), messageId: event.messageId }));
    this.#conversation.apply(traceOf(block));
    switch (block.frame) {
      case 'event':
        return this.#event(asText(block.type), asObject(block.data));
      case 'display':
        return this.#display(block);
      case 'messages':
        return this.#history(block);
      case 'state':
        return this.#snapshot(asObject(block.snapshot));
      case 'state_delta':
        return this.#stateDelta(asObject(block.delta));
      case 'intervention_tool':
        return this.prompts.announced(
          asText(block.intervention_id ?? event.toolCallId),
          asText(block.kind),
          asObject(event.args),
          false,
        );
      case 'intervention_tool_result':
        return this.prompts.retire(
          asText(block.intervention_id ?? event.toolCallId),
          block.status === 'answered' ? 'done' : 'cancelled',
        );
    }
  }

  olderPage(block: JsonObject): void {
    this.secrets.takeAnswers(block, this.#knowsPrompt);
    this.pages.older(historyRows(block.messages, this.#newId), block);
  }

  readonly #newId = (): string => `r${this.#rows++}`;

  readonly #knowsPrompt = (id: string): boolean => this.prompts.knows(id);

  /** Lines of the log must not spell a secret between them. */
  #logged(block: JsonObject): JsonObject {
    if (block.type !== 'agent_delta') return block;
    const data = asObject(block.data);
    const text = this.#loggedDeltas.next(deltaStream(data), asText(data.text));
    return { ...block, data: { ...data, text } };
  }

  #event(type: string, data: JsonObject): void {
    const chain = asString(data.chain_id);
    switch (type) {
      case 'agent_delta':
        return this.#turns.active(chain).delta(asText(data.text), asNumber(data.round_index) ?? 0);
      case 'user_submitted':
        return this.queue.submitted(data);
      case 'inbox_cancel':
        return this.queue.cancelled(asText(data.msg_id));
      case 'turn_started':
        return this.#startTurn(chain, data);
      case 'turn_completed':
        return this.#turns.completed(chain);
      case 'turn_settled':
      case 'turn_cancelled':
        this.#turns.ended(chain, type === 'turn_cancelled', originOf(data));
        return this.prompts.turnEnded();
      case 'tool_called':
        this.#turns.active(chain).callStarted('event', data);
        return this.prompts.callStarted();
      case 'tool_returned':
      case 'tool_failed':
        return this.#turns.active(chain).callEnded('event', data, type === 'tool_failed');
      case 'user_answered_intervention':
      case 'intervention_answer_submitted':
        return this.#answered(data);
      case 'session_attached':
        return this.#enterSession(asString(data.session_id) ?? MAIN_SESSION, asString(data.agent));
      case 'session_halted':
        return this.#stateDelta({ halted_reason: data.reason ?? type });
    }
  }

  #startTurn(chain: string | undefined, data: JsonObject): void {
    const isNew = this.#turns.started({
      chain,
      text: this.queue.textOf(chain),
      origin: originOf(data),
      beforeSnapshot: this.queue.isBeforeSnapshot(data),
    });
    this.queue.started(chain, isNew);
  }

  #answered(data: JsonObject): void {
    const id = asText(data.intervention_id);
    // Only history can give the question of a prompt that was answered before it reached us.
    if (!this.prompts.knows(id)) this.markStale();
    this.prompts.answered(id, asString(data.choice_id), asText(data.answer_text ?? data.text));
  }

  /** A display frame can also overtake the start of its turn. */
  #chain(id: string | undefined): Chain {
    if (id !== undefined && !this.#turns.knows(id) && this.queue.awaitsTurn(id)) this.#startTurn(id, {});
    return this.#turns.chain(id);
  }

  #display(block: JsonObject): void {
    const { kind, text, meta } = readDisplay(block);
    const chain = asString(meta.chain_id);
    switch (kind) {
      case 'agent':
        return this.#chain(chain).settle(text, meta);
      case 'reasoning':
        return this.#chain(chain).reasoning(text);
      case 'tool_call_started':
        return this.#chain(chain).callStarted('display', meta, text, asString(block.subject));
      case 'tool_call_completed':
      case 'tool_call_failed':
        return this.#chain(chain).callEnded('display', meta, kind === 'tool_call_failed', text);
      case 'intervention':
        this.prompts.displayed(meta, text);
        if (this.prompts.inDoubt) this.signals.stale?.();
        return;
      case 'status':
        return this.#status(text, meta);
      case 'presentation':
        return this.#put({ id: this.#newId(), kind: 'presentation', text, nodes: readNodes(meta.nodes) });
      case 'error':
        if (chain === undefined) return this.#conversation.note('error', text);
        this.#chain(chain);
        return this.#turns.failed(chain, text);
      case '__rewind_list__':
        return this.signals.rewindList?.(text);
    }
    const episode = meta.compaction_episode_marker
      ? (meta.compaction_episode_seq ?? block.parent_id ?? this.#conversation.tree.lastTurn?.row.id ?? 0)
      : undefined;
    // The episode counter restarts with the server.
    if (episode !== undefined)
      this.#put({
        id: `compaction:${this.#snapshots}:${asText(episode)}`,
        kind: 'notice',
        level: 'progress',
        text,
      });
    else if (text && !kind.startsWith('__')) this.#conversation.note('info', text);
  }

  #status(text: string, meta: JsonObject): void {
    if (meta.intervention_id) {
      this.prompts.announced(asText(meta.intervention_id), asText(meta.intervention_kind), meta, true);
    } else if (meta.source === 'pipeline') {
      this.#put({ id: `pipeline:${asText(meta.run_id)}`, kind: 'notice', level: 'progress', text });
    } else if (meta.source !== 'slash_recall_hint') {
      this.#conversation.setStatus({ activity: oneLine(text, 300) });
    }
  }

  #put(row: Row): void {
    this.#conversation.apply({ type: 'row', row, parent: this.#turns.runningTurn });
  }

  #history(block: JsonObject): void {
    const rows = historyRows(block.messages, this.#newId);
    this.pages.newest(rows, block);
    const { mask, status, tree } = this.#conversation;
    const wasCleared = rows.length === 0 && !status.readOnly && !tree.lastTurn;
    if (wasCleared && mask.hasAnswers) this.#conversation.forgetAnswers();
    this.queue.inputs.restart(rows.filter(isInput).map(({ text }) => text));
  }

  #snapshot(state: JsonObject): void {
    const busy = state.turn_active === true;
    this.#snapshots++;
    this.state = state;
    this.#hasGap &&= busy;
    if (!busy) this.pages.gapClosed();
    this.#turns.snapshot(busy, this.prompts.wasWaitingAt(state.pending_intervention_head));
    if (this.#hasGap) this.signals.stale?.();
    this.prompts.headIs(state.pending_intervention_head, true);
    if (!this.#conversation.status.readOnly) this.queue.snapshot(state);
    const agent = this.#conversation.status.agent ?? asString(state.attached_name);
    this.#conversation.setStatus({ ...statusOf(state, agent), agent, activity: undefined });
  }

  #stateDelta(delta: JsonObject): void {
    const listed = asStrings(this.state.agent_names);
    this.state = { ...this.state, ...delta };
    for (const name of delta.agent_names ? listed : [])
      if (!asStrings(delta.agent_names).includes(name)) this.signals.agentRemoved?.(name);
    this.prompts.headIs(delta.pending_intervention_head, false);
    if (delta.queue !== undefined && !this.#conversation.status.readOnly) this.queue.listed(delta.queue);
    this.#conversation.setStatus(statusOf(this.state, this.#conversation.status.agent));
  }

  #enterSession(session: string, agent?: string): void {
    const conversation = this.#conversation;
    this.#turns.reset();
    this.prompts.reset();
    this.pages.follow({});
    conversation.apply({ type: 'reset' });
    const way = { label: t('Back to main'), line: `/session switch ${MAIN_SESSION}` };
    const reason = t('Session {0} is read-only here: the server sends all input to main.', oneLine(session));
    conversation.setStatus({ session, readOnly: session === MAIN_SESSION ? undefined : { reason, way } });
    if (agent !== undefined && agent !== conversation.status.agent) this.signals.moved?.();
  }
}
