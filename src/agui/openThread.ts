import { t } from '@vscode/l10n';
import type { ChatContext } from '../chat/connection';
import { errorText } from '../conversation/text';
import { Drawing } from './drawing';
import type { ThreadStore } from './store';
import { newThread, Thread, type ThreadData } from './thread';

/** The thread that a chat shows, and its file. */
export class OpenThread {
  thread = new Thread(newThread());
  readonly drawing: Drawing;
  file: string | undefined;
  #saving = Promise.resolve();

  constructor(
    private readonly context: ChatContext,
    readonly store: ThreadStore,
  ) {
    this.drawing = new Drawing(context.conversation);
  }

  /** Resolves once every save asked for so far is on disk. */
  get saved(): Promise<void> {
    return this.#saving;
  }

  /** Shows a stored thread, or a new one. */
  async show(file: string | undefined): Promise<void> {
    await this.#saving;
    const data = file === undefined ? newThread() : settled(await this.store.read(file));
    const waiting = new Set(data.interrupts.map(({ toolCallId }) => toolCallId));
    this.thread = new Thread(data);
    this.drawing.all(data, ({ call }) => (waiting.has(call.id) ? 'waiting' : 'unknown'));
    const last = this.context.conversation.tree.lastTurn?.row;
    // A run that has no recorded end was cut off with its window.
    if (last && last.state === undefined) this.drawing.update(last.id, { state: 'truncated' });
    this.#use(file);
  }

  save(): Promise<void> {
    const { data } = this.thread;
    const write = async (): Promise<void> => {
      if (data.messages.length > 0) this.#use(await this.store.write(data, this.file));
    };
    return (this.#saving = this.#saving.then(write).catch((error: unknown) => {
      this.context.conversation.note('error', t('The thread could not be stored: {0}', errorText(error)));
    }));
  }

  #use(file: string | undefined): void {
    this.file = this.context.memory.thread = file;
    this.context.conversation.setStatus({ thread: this.thread.data.title || t('New thread') });
  }
}

/** Nothing in a stored thread is still running. */
function settled(data: ThreadData): ThreadData {
  for (const { row } of data.marks) if (row?.state === 'running') row.state = 'unknown';
  return data;
}
