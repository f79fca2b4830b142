import { t } from '@vscode/l10n';
import type { ChatContext } from '../chat/connection';
import { errorText } from '../conversation/text';
import { callRow, Drawing } from './drawing';
import { questionsOf, waitingCalls } from './interrupts/pause';
import { Marks } from './marks';
import type { ThreadStore } from './store';
import { newThread, Thread, type ThreadData } from './thread';

/** The thread that a chat shows, and its file. */
export class OpenThread {
  thread = new Thread(newThread());
  readonly drawing: Drawing;
  file: string | undefined;
  #disk: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: ChatContext,
    readonly store: ThreadStore,
  ) {
    this.drawing = new Drawing(context.conversation);
  }

  /** Resolves once every save asked for so far is on disk. */
  get saved(): Promise<unknown> {
    return this.#disk;
  }

  /** Shows a stored thread, or a new one. Another window may have continued `file` since it was named. */
  show(file: string | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const latest = file && (await this.store.latest(file));
      const { data, secrets, staysMasked } = latest ? await this.store.read(latest) : { data: newThread() };
      const { conversation } = this.context;
      const reason = t(
        'This thread holds a secret whose key is no longer in secret storage, so it cannot go on.',
      );
      conversation.forgetAnswers();
      conversation.mask.add(secrets ?? {});
      conversation.setStatus({
        readOnly: staysMasked ? { reason, way: { label: t('New thread'), line: '/new' } } : undefined,
      });
      this.#draw(data);
      this.#use(latest);
    });
  }

  /** Stores the thread that is open once everything asked for earlier is done. */
  async save(): Promise<void> {
    try {
      await this.#inTurn(async () => {
        const { data } = this.thread;
        const { mask, status } = this.context.conversation;
        if (!status.readOnly && (this.file || data.messages.length > 0))
          this.#use(await this.store.write(data, mask, this.file));
      });
    } catch (error) {
      this.context.conversation.note('error', t('The thread could not be stored: {0}', errorText(error)));
    }
  }

  /** Stores whether answers are out, so that a crash cannot offer their prompts again as if nothing had happened. */
  setSent(isSent: boolean): void {
    const { pause } = this.thread.data;
    if (pause) pause.isSent = isSent;
    void this.save();
  }

  /** Gives the pause up without a word to the agent. */
  leavePause(): void {
    const { thread } = this;
    const marks = new Marks(thread, this.drawing);
    const calls = [...waitingCalls(thread)].flatMap((id) => thread.call(id) ?? []).map(callRow);
    for (const { text } of questionsOf(thread)) marks.row({ kind: 'answer', text, state: 'cancelled' });
    // An answer that went out earlier may have let a call run.
    for (const row of calls) this.drawing.update(row, { state: 'unknown' });
    thread.data.pause = undefined;
    marks.add({ end: { state: 'cancelled' } });
    void this.save();
  }

  /** Loads and saves take turns, so that a thread is never saved in place of another's file. */
  #inTurn(task: () => Promise<void>): Promise<void> {
    const done = this.#disk.then(task);
    this.#disk = done.catch(() => undefined);
    return done;
  }

  #draw(data: ThreadData): void {
    // Nothing in a stored thread is still running.
    for (const { row } of data.marks) if (row?.state === 'running') row.state = 'unknown';
    this.thread = new Thread(data);
    const waiting = waitingCalls(this.thread);
    this.drawing.all(data, ({ call }) => (waiting.has(call.id) ? 'waiting' : 'unknown'));
    const last = this.context.conversation.tree.lastTurn?.row;
    // A run that has no recorded end was cut off with its window.
    if (last && last.state === undefined)
      new Marks(this.thread, this.drawing).add({ end: { state: 'truncated' } });
  }

  #use(file: string | undefined): void {
    this.file = this.context.memory.thread = file;
    const { title, agent } = this.thread.data;
    this.context.conversation.setStatus({
      thread: [agent, title || t('New thread')].filter(Boolean).join(': '),
    });
  }
}
