import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { ChatContext, Connection, SlashCommand } from '../chat/connection';
import type { Answer } from '../conversation/prompts';
import { isStuck, type Image, type Queued } from '../conversation/queue';
import type { Problem } from '../conversation/status';
import { errorText, oneLine } from '../conversation/text';
import { parseJson } from '../json';
import { NetError, type Http, type Reply } from '../net/http';
import { networkProblem, replyProblem, replyReason } from '../net/problems';
import { Answers } from './answers';
import { threadCommands } from './commands';
import { eventLog } from './eventLog';
import { OpenThread } from './openThread';
import { answerLeftoverCalls, runRequest, userMessage } from './request';
import { Run } from './run';
import { TITLE_LENGTH, type ThreadStore } from './store';

/** How long a stream may stay open after its run, for a late error or another run. */
const LINGER = 2_000;
/** The most that a crash can lose of a reply that is streaming. */
const CHECKPOINT = 5_000;

const unconfirmedText = (): string => t('No confirmation from the server; it may still have acted.');

/** One AG-UI endpoint. There is no standing stream: each run is a request of its own. */
export class AguiConnection implements Connection {
  readonly commands: readonly SlashCommand[];
  readonly #current: OpenThread;
  readonly #answers: Answers;
  #request: { abort: AbortController; done: Promise<void> } | undefined;
  #loading: Promise<void> | undefined;
  #switching = 0;
  #disposed = false;

  constructor(
    private readonly context: ChatContext,
    private readonly http: Http,
    store: ThreadStore,
    private readonly checkOrder: boolean,
  ) {
    this.#current = new OpenThread(context, store);
    this.#answers = new Answers(context.conversation);
    this.commands = threadCommands(context, this.#current, (file) => this.#changeThread(file));
  }

  open(): void {
    void (this.#loading ??= this.#load()).then(() => {
      if (this.#disposed) return;
      this.context.conversation.setStatus({ link: 'connected', problem: undefined });
      this.#next();
    });
  }

  send(text: string, images: readonly Image[]): void {
    this.context.conversation.apply({
      type: 'queued',
      item: { id: randomUUID(), text, images, own: true, state: 'waiting' },
    });
    this.#next();
  }

  cancelQueued(id: string): void {
    const item = this.context.conversation.queue.get(id);
    if (item?.state !== 'waiting') return;
    this.context.conversation.apply({ type: 'dequeued', id });
    this.context.giveBack(item.text, item.images);
  }

  answer(id: string, answer: Answer): Promise<void> {
    if (this.#answers.take(this.#current.thread, id, answer)) {
      const isLast = this.context.conversation.prompts.size === 0;
      if (!isLast) this.context.tell(t('Noted. The run resumes once every prompt has an answer.'));
      this.#next();
    }
    return Promise.resolve();
  }

  stop(): void {
    if (this.#request) this.#request.abort.abort();
    else this.context.tell(t('Nothing is running.'));
  }

  async dispose(): Promise<void> {
    this.#disposed = true;
    this.#request?.abort.abort();
    await this.#request?.done;
    await this.#current.saved;
  }

  async #load(): Promise<void> {
    const { memory, conversation } = this.context;
    try {
      await this.#current.show(memory.thread);
      for (const { id } of [...conversation.queue.values()])
        if (this.#current.thread.message(id)) conversation.apply({ type: 'dequeued', id });
    } catch (error) {
      await this.#current.show(undefined);
      conversation.note('error', errorText(error));
    }
    this.#answers.ask(this.#current.thread);
  }

  async #changeThread(file: string | undefined): Promise<void> {
    const { conversation } = this.context;
    if (this.#request || ![...conversation.queue.values()].every(isStuck)) {
      throw new Error(t('Stop the run and cancel queued messages before changing thread.'));
    }
    this.#switching++;
    try {
      await this.#current.show(file);
      this.#answers.ask(this.#current.thread);
    } finally {
      this.#switching--;
      this.#next();
    }
  }

  /** Starts the next run, if one is due: the answers to all interrupts, or else the oldest message. */
  #next(): void {
    const { conversation } = this.context;
    const isOccupied = this.#request !== undefined || this.#switching > 0 || this.#disposed;
    if (isOccupied || conversation.status.link !== 'connected') return;
    this.#answers.reopenExpired();
    if (conversation.prompts.size > 0) return;
    const resumes = this.#answers.held.size > 0;
    const item = resumes
      ? undefined
      : [...conversation.queue.values()].find(({ state }) => state === 'waiting');
    if (!item && !resumes) return;
    const abort = new AbortController();
    conversation.setStatus({ busy: true });
    const done = this.#run(item, abort).finally(() => {
      this.#request = undefined;
      conversation.setStatus({ busy: false });
      this.#next();
    });
    this.#request = { abort, done };
  }

  /** Runs `item`, or without one, the answers. */
  async #run(item: Queued | undefined, abort: AbortController): Promise<void> {
    const { thread } = this.#current;
    const { signal } = abort;
    if (item) this.context.conversation.changeQueued(item.id, { state: 'sending', next: true });
    answerLeftoverCalls(thread);
    const body = runRequest(thread, item && userMessage(item), this.#answers.entries(thread));
    let run: Run | undefined;
    let linger: NodeJS.Timeout | undefined;
    let checkpoint: NodeJS.Timeout | undefined;
    const save = (): void => void this.#current.save().then(() => (checkpoint = undefined));
    const log = eventLog(this.context);
    const begun = (): Run => (run ??= this.#begin(item));
    const onEvent = (data: string): void => {
      if (data === '[DONE]' || data === '') return;
      log(data);
      begun().feed(parseJson(data));
      checkpoint ??= setTimeout(save, CHECKPOINT);
      if (linger) clearTimeout(linger);
      linger = run?.hasOutcome ? setTimeout(() => abort.abort(), LINGER) : undefined;
    };
    const onOversize = (): void =>
      begun().warn(t('An event from the server was skipped: {0}.', t('it is larger than 64 MiB')));
    try {
      const reply = await this.http.stream({ path: '', body, signal }, { onEvent, onOversize });
      if (reply)
        return this.#notRun(item, this.#problemIn(reply), reply.status === 502 || reply.status === 504);
    } catch (error) {
      const mayHaveRun = !(error instanceof NetError) || error.sent;
      if (!run && !signal.aborted)
        return this.#notRun(item, networkProblem(this.http.url, error), mayHaveRun);
    }
    clearTimeout(linger);
    clearTimeout(checkpoint);
    if (!run && !item) return this.#answers.reopenAll(unconfirmedText());
    begun().end(signal.aborted);
    this.#answers.ask(thread);
    void this.#current.save();
  }

  /** The agent has taken the request, so its input joins the thread. */
  #begin(item: Queued | undefined): Run {
    const { conversation } = this.context;
    const { thread, drawing } = this.#current;
    if (item) {
      thread.data.title ||= oneLine(item.text, TITLE_LENGTH);
      drawing.message(thread.add(userMessage(item)));
      conversation.apply({ type: 'dequeued', id: item.id });
    }
    const run = new Run(conversation, thread, drawing, this.checkOrder);
    if (!item) run.resume(this.#answers.held);
    void this.#current.save();
    return run;
  }

  #notRun(item: Queued | undefined, problem: Problem, mayHaveRun: boolean): void {
    const { conversation } = this.context;
    // The user can mend these, and the request then goes as it is.
    if (problem.kind === 'token' || problem.kind === 'certificate') {
      if (item) conversation.changeQueued(item.id, { state: 'waiting', next: false });
      return conversation.setStatus({ link: 'failed', problem });
    }
    if (!item) return this.#answers.reopenAll(mayHaveRun ? unconfirmedText() : problem.message);
    for (const { id, state } of [...conversation.queue.values()]) {
      if (id !== item.id && state !== 'waiting') continue;
      conversation.changeQueued(id, {
        state: id === item.id && mayHaveRun ? 'unconfirmed' : 'refused',
        reason: problem.message,
        next: false,
      });
    }
  }

  #problemIn(reply: Reply): Problem {
    const { url } = this.http;
    const isElsewhere = reply.status === 200 || reply.status === 404 || reply.status === 405;
    const message = isElsewhere
      ? t(
          '{0} did not answer with an AG-UI event stream (HTTP {1}). Check that the address is the run endpoint.',
          url,
          reply.status,
        )
      : t('The agent refused the run: {0}', replyReason(reply));
    return replyProblem(url, reply) ?? { kind: 'wrongServer', message };
  }
}
