import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { AnswerDraft } from '../conversation/answerDraft';
import { Conversation } from '../conversation/conversation';
import type { Mask } from '../conversation/mask';
import { offers, type Answer } from '../conversation/prompts';
import { isStuck, type Image } from '../conversation/queue';
import { errorText, joinDrafts } from '../conversation/text';
import type { Hint, HintAction, SendMode } from '../messages';
import { announcer } from './announcer';
import { AnswerDrafts } from './answerDrafts';
import { composeMessage, MAX_IMAGE_BYTES, MAX_MESSAGE_LENGTH, type Attachment } from './attachments';
import { commonCommands, loadHistory } from './commonCommands';
import type {
  AnswerOutcome,
  ChatContext,
  Connection,
  Dialogs,
  Log,
  Memory,
  SlashCommand,
} from './connection';
import { dropLostImages, readSaved, reopened, type ChatStorage } from './saved';
import {
  findCommand,
  isAnswerLine,
  parseSlash,
  suggestCommand,
  withoutAnswers,
  type SlashLine,
} from './slash';

const RECALL_LENGTH = 50;
const RECALL_TEXT_LENGTH = 10_000;
const SAVE_DELAY = 250;

export type ChatEvent =
  | { readonly type: 'rows' | 'panel' }
  /** `source` is the view that typed it. */
  | { readonly type: 'draft'; readonly source: unknown }
  | { readonly type: 'returned' | 'announce'; readonly text: string };

export interface ChatOptions {
  readonly dialogs: Dialogs;
  readonly storage: ChatStorage;
  readonly log: Log;
  /** The one that `storage` masks with. */
  readonly mask?: Mask;
  connect(context: ChatContext): Connection;
}

const ROWS: ChatEvent = { type: 'rows' };
const PANEL: ChatEvent = { type: 'panel' };
const PANEL_FRAMES = new Set(['prompt', 'promptGone', 'queued', 'dequeued', 'status']);

/** One connection, its conversation, and the input on its way there. It outlives its views. */
export class Chat {
  readonly conversation: Conversation;
  readonly connection: Connection;
  readonly commands: readonly SlashCommand[];
  readonly answerDrafts: AnswerDrafts;
  draft: string;
  attachments: readonly Attachment[];
  recall: readonly string[];
  hint: Hint | undefined;
  readonly #context: ChatContext;
  readonly #memory: Memory;
  readonly #storage: ChatStorage;
  readonly #listeners = new Set<(event: ChatEvent) => void>();
  #saveTimer: NodeJS.Timeout | undefined;
  #saved = '';
  #closing: Promise<void> | undefined;
  #disposed = false;

  constructor(options: ChatOptions) {
    const conversation = (this.conversation = new Conversation(options.mask));
    const { mask } = conversation;
    const saved = readSaved((this.#storage = options.storage));
    if (dropLostImages(saved))
      this.tell(t('An attached image is no longer on disk. Attach it again.'), 'error');
    if (saved.staysMasked)
      this.tell(t('A secret in your unsent text could not be restored, and reads as dots.'), 'error');
    this.draft = saved.draft;
    this.attachments = saved.attachments;
    this.recall = saved.recall;
    this.#memory = {
      secretPrompts: saved.secretPrompts,
      plainPrompts: saved.plainPrompts,
      thread: saved.thread,
    };
    for (const item of saved.unsent) conversation.apply({ type: 'queued', item: reopened(item) });
    this.answerDrafts = new AnswerDrafts(conversation, saved.answers, (text) => this.giveBack(text));
    const announce = announcer(conversation);
    conversation.onFrame((frame) => {
      const text = announce(frame);
      if (text) this.#emit({ type: 'announce', text });
      if (PANEL_FRAMES.has(frame.type)) this.#changed();
      else this.#emit(ROWS);
      // After a crash, a message stored as unsent must not be one that went out.
      if (frame.type === 'queued' && frame.item.state === 'sending') void this.#save();
    });
    this.#context = {
      conversation,
      dialogs: options.dialogs,
      memory: this.#memory,
      log: {
        info: (text) => options.log.info(mask.text(text)),
        trace: (text) => options.log.trace(() => mask.text(text())),
      },
      giveBack: (text, images) => this.giveBack(text, images),
      tell: (text) => this.tell(text),
    };
    this.connection = options.connect(this.#context);
    this.commands = [...commonCommands(this.#context, this.connection), ...this.connection.commands];
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: ChatEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  setDraft(text: string, source?: unknown): void {
    this.draft = text;
    this.#emit({ type: 'draft', source });
    this.#saveSoon();
  }

  tell(text: string | undefined, level: Hint['level'] = 'info', actions?: readonly HintAction[]): void {
    this.hint = text === undefined ? undefined : { text, level, actions };
    this.#emit(PANEL);
  }

  attach(attachment: Omit<Attachment, 'id'>): void {
    if (attachment.text && this.attachments.some(({ text }) => text === attachment.text)) return;
    this.attachments = [...this.attachments, { ...attachment, id: randomUUID() }];
    this.#changed();
  }

  attachImage(label: string, image: Image): void {
    if (this.connection.imageAdvice) throw new Error(this.connection.imageAdvice);
    if (Buffer.byteLength(image.data, 'base64') > MAX_IMAGE_BYTES)
      throw new Error(t('An image can be at most 10 MiB.'));
    this.attach({ label, text: '', image });
  }

  detach(id: string): void {
    this.attachments = this.attachments.filter((attachment) => attachment.id !== id);
    this.#changed();
  }

  /** Takes text that has left the composer. Whatever cannot go returns there, with the reason. */
  async submit(text: string, mode: SendMode = 'typed'): Promise<void> {
    this.tell(undefined);
    const line = mode === 'message' ? undefined : parseSlash(text);
    if (!isAnswerLine(text) && text.trim() && text.length <= RECALL_TEXT_LENGTH) {
      this.recall = [...this.recall.filter((earlier) => earlier !== text), text].slice(-RECALL_LENGTH);
    }
    try {
      if (mode === 'shell' && this.connection.shell) {
        this.#requireInput();
        await this.connection.shell(text);
      } else if (line) {
        await this.#runCommand(line, text, mode === 'forward');
      } else {
        this.#sendMessage(text);
      }
    } catch (error) {
      this.giveBack(text);
      this.tell(errorText(error), 'error');
    }
  }

  /** Runs a command line that did not come from the composer, so nothing returns there. */
  async run(text: string): Promise<void> {
    this.tell(undefined);
    const line = parseSlash(/^\s*[/／]/.test(text) ? text : `/${text}`);
    if (!line) throw new Error(t('That is not a slash command.'));
    try {
      await this.#runCommand(line, undefined, false);
    } catch (error) {
      // It may quote the server, and can end in a notification.
      throw new Error(this.conversation.mask.text(errorText(error)), { cause: error });
    }
  }

  setAnswerDraft(id: string, draft: AnswerDraft, source?: unknown): void {
    this.answerDrafts.set(id, draft, source);
    this.#changed();
  }

  /** Until the agent has taken it, the answer is what its card shows. `source` is the view that gave it. */
  async answer(id: string, answer: Answer, takeControl = false, source?: unknown): Promise<AnswerOutcome> {
    const { conversation, answerDrafts } = this;
    const prompt = conversation.prompts.get(id);
    if (!prompt) throw new Error(t('That prompt is no longer waiting for an answer.'));
    const { readOnly } = conversation.status;
    if (readOnly) throw new Error(readOnly.reason);
    if (!offers(prompt, answer)) throw new Error(t('The prompt does not offer that answer.'));
    if (prompt.sending) return { type: 'refused', problem: t('An answer is already on its way.') };

    const settle = (wasTaken: boolean): void => {
      answerDrafts.settle(id, wasTaken);
      this.#changed();
    };
    if (this.hint) this.tell(undefined);
    this.setAnswerDraft(id, { ...answerDrafts.get(id)?.draft, choice: undefined, ...answer }, source);
    answerDrafts.sending(id);
    try {
      const outcome = await this.connection.answer(id, answer, takeControl);
      if (outcome.type === 'held') void outcome.taken.then(settle);
      else settle(outcome.type === 'taken');
      return outcome;
    } catch (error) {
      settle(false);
      throw error;
    }
  }

  /** Acts on a message that is stuck outside the transcript. */
  settle(id: string, action: 'resend' | 'edit' | 'discard'): void {
    const item = this.conversation.queue.get(id);
    // Its echo may have come since the page offered this.
    if (!item?.own || !isStuck(item)) return;
    if (action === 'resend') this.#requireInput();
    this.conversation.apply({ type: 'dequeued', id });
    if (action === 'resend') this.connection.send(item.text, item.images ?? []);
    if (action === 'edit') this.giveBack(item.text, item.images);
  }

  loadAllHistory(): Promise<void> {
    return loadHistory(this.#context, this.connection);
  }

  /** Ends the connection. What is typed afterwards is still stored. */
  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve(this.connection.dispose()).then(() => {
      this.conversation.setStatus({ link: 'closed', problem: undefined, busy: false });
      return this.#save();
    }));
  }

  async dispose(): Promise<void> {
    await this.close();
    const saving = this.#save();
    // The storage may soon be another chat's.
    this.#disposed = true;
    await saving;
  }

  async #runCommand({ name, args }: SlashLine, typed: string | undefined, forward: boolean): Promise<void> {
    const command = findCommand(this.commands, name);
    if (command) {
      if (!command.offline) this.#requireLink();
      return command.run(args);
    }
    if (forward && this.connection.forward) return this.connection.forward(name, args);

    const near = suggestCommand(this.commands, name);
    const line = typed ?? `/${name} ${args}`.trim();
    const actions: HintAction[] = [];
    if (near)
      actions.push({
        label: t('Run /{0}', near),
        text: `/${near} ${args}`.trim(),
        replaces: line,
        mode: 'typed',
      });
    if (name && this.connection.forward)
      actions.push({ label: t('Send to the server'), text: line, replaces: line, mode: 'forward' });
    actions.push({ label: t('Send as a message'), text: line, replaces: line, mode: 'message' });
    if (typed !== undefined) this.giveBack(typed);
    this.tell(
      near ? t('Unknown command /{0}. Did you mean /{1}?', name, near) : t('Unknown command /{0}.', name),
      'error',
      actions,
    );
  }

  #sendMessage(typed: string): void {
    const text = composeMessage(typed.trim() && typed, this.attachments);
    const images = this.attachments.flatMap(({ image }) => image ?? []);
    if (!text && images.length === 0) return;
    this.#requireInput();
    if (text.length > MAX_MESSAGE_LENGTH)
      throw new Error(t('A message can be at most 1,000,000 characters, attachments included.'));
    this.attachments = [];
    this.connection.send(text, images);
    void this.#save();
  }

  #requireLink(): void {
    if (this.conversation.status.link !== 'connected')
      throw new Error(t('Not connected, so nothing was sent.'));
  }

  #requireInput(): void {
    const { readOnly } = this.conversation.status;
    if (readOnly) throw new Error(readOnly.reason);
    this.#requireLink();
  }

  /** Returns text to the composer. */
  giveBack(text: string, images: readonly Image[] = []): void {
    for (const image of images) this.attach({ label: t('Image'), text: '', image });
    this.draft = joinDrafts(text, this.draft);
    this.#emit({ type: 'returned', text });
    void this.#save();
  }

  #emit(event: ChatEvent): void {
    for (const listener of this.#listeners) listener(event);
  }

  #changed(): void {
    this.#emit(PANEL);
    this.#saveSoon();
  }

  #saveSoon(): void {
    this.#saveTimer ??= setTimeout(() => void this.#save(), SAVE_DELAY);
  }

  async #save(): Promise<void> {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    if (this.#disposed) return;
    const unsent = [...this.conversation.queue.values()].filter(({ own }) => own);
    const saved = {
      version: 2 as const,
      draft: withoutAnswers(this.draft),
      attachments: [...this.attachments],
      recall: [...this.recall],
      unsent: unsent.map(({ id, text, images, state, reason, serverId, stream, twins }) => ({
        id,
        text,
        images: images && [...images],
        state,
        reason,
        serverId,
        stream,
        twins,
      })),
      answers: this.answerDrafts.saved,
      ...this.#memory,
    };
    // An image never changes under its holder's id, so its bytes need no comparing.
    const written = JSON.stringify([this.conversation.mask.version, saved], (name, value: unknown) =>
      name === 'data' ? '' : value,
    );
    if (written === this.#saved) return;
    this.#saved = written;
    await this.#storage.write(saved);
  }
}
