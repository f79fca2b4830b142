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
import { threadCommands } from './commands';
import { questionOf, type Resume } from './interrupts';
import { OpenThread } from './openThread';
import { answerLeftoverCalls, runRequest, userMessage } from './request';
import { Run } from './run';
import { TITLE_LENGTH, type ThreadStore } from './store';

/** One AG-UI endpoint. There is no standing stream: each run is a request of its own. */
export class AguiConnection implements Connection {
  readonly commands: readonly SlashCommand[];
  readonly #current: OpenThread;
  /** Answers wait here until every interrupt has one. */
  readonly #answers = new Map<string, { resume: Resume; shown: string }>();
  #request: { abort: AbortController; done: Promise<void> } | undefined;
  #loading: Promise<void> | undefined;
  #switching = false;
  #disposed = false;

  constructor(
    private readonly context: ChatContext,
    private readonly http: Http,
    store: ThreadStore,
    private readonly checkOrder: boolean,
  ) {
    this.#current = new OpenThread(context, store);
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
    const { conversation } = this.context;
    const { thread } = this.#current;
    const interrupt = thread.data.interrupts.find((each) => each.id === id);
    try {
      if (interrupt) this.#answers.set(id, questionOf(interrupt, thread).resolve(answer));
      conversation.apply({ type: 'promptGone', id });
      if (conversation.prompts.size > 0)
        this.context.tell(t('Noted. The run resumes once every prompt has an answer.'));
      this.#next();
    } catch (error) {
      conversation.changePrompt(id, { problem: errorText(error) });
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
      await this.#current.show(memory.thread && (await this.#current.store.latest(memory.thread)));
      for (const { id } of [...conversation.queue.values()])
        if (this.#current.thread.message(id)) conversation.apply({ type: 'dequeued', id });
    } catch (error) {
      await this.#current.show(undefined);
      conversation.note('error', errorText(error));
    }
    this.#showPrompts();
  }

  async #changeThread(file: string | undefined): Promise<void> {
    const { conversation } = this.context;
    if (this.#request || ![...conversation.queue.values()].every(isStuck)) {
      throw new Error(t('Stop the run and cancel queued messages before changing thread.'));
    }
    this.#switching = true;
    await this.#current.show(file).finally(() => (this.#switching = false));
    this.#showPrompts();
    this.#next();
  }

  #showPrompts(problem?: string): void {
    const { conversation } = this.context;
    const { thread } = this.#current;
    this.#answers.clear();
    for (const id of [...conversation.prompts.keys()]) conversation.apply({ type: 'promptGone', id });
    for (const interrupt of thread.data.interrupts)
      conversation.apply({ type: 'prompt', prompt: { ...questionOf(interrupt, thread).prompt, problem } });
  }

  /** Starts the next run, if one is due: the answers to all interrupts, or else the oldest message. */
  #next(): void {
    const { conversation } = this.context;
    if (
      this.#request ||
      this.#switching ||
      this.#disposed ||
      conversation.status.link !== 'connected' ||
      conversation.prompts.size > 0
    )
      return;
    const item =
      this.#answers.size > 0
        ? undefined
        : [...conversation.queue.values()].find(({ state }) => state === 'waiting');
    if (!item && this.#answers.size === 0) return;
    const abort = new AbortController();
    conversation.setStatus({ busy: true });
    const done = this.#run(item, abort.signal).finally(() => {
      this.#request = undefined;
      conversation.setStatus({ busy: false });
      this.#next();
    });
    this.#request = { abort, done };
  }

  async #run(item: Queued | undefined, signal: AbortSignal): Promise<void> {
    const { conversation, log } = this.context;
    const { thread } = this.#current;
    if (item) conversation.changeQueued(item.id, { state: 'sending', next: true });
    answerLeftoverCalls(thread);
    const body = runRequest(
      thread,
      item && userMessage(item),
      [...this.#answers.values()].map(({ resume }) => resume),
    );
    let run: Run | undefined;
    const begun = (): Run => (run ??= this.#begin(item));
    const onEvent = (data: string): void => {
      log.trace(() => data);
      if (data !== '[DONE]' && data !== '') begun().feed(parseJson(data));
    };
    const onOversize = (): void =>
      begun().warn(t('An event from the server was skipped: {0}.', t('it is larger than 64 MiB')));
    try {
      const reply = await this.http.stream({ path: '', body, signal }, { onEvent, onOversize });
      if (reply)
        return this.#notRun(item, this.#problemIn(reply), reply.status === 502 || reply.status === 504);
    } catch (error) {
      if (!signal.aborted)
        return this.#notRun(
          item,
          networkProblem(this.http.url, error),
          !(error instanceof NetError) || error.sent,
        );
    }
    begun().end(signal.aborted);
    this.#showPrompts();
    void this.#current.save();
  }

  /** The agent has taken the request, so its input joins the thread. */
  #begin(item: Queued | undefined): Run {
    const { conversation } = this.context;
    const { thread, drawing } = this.#current;
    const { data } = thread;
    for (const interrupt of data.interrupts) {
      const { question } = questionOf(interrupt, thread).prompt;
      const row = {
        id: randomUUID(),
        kind: 'answer' as const,
        text: question,
        subject: this.#answers.get(interrupt.id)?.shown,
        state: 'done' as const,
      };
      data.marks.push({ after: data.messages.at(-1)?.id, row, end: { state: 'truncated' } });
      drawing.mark({ row });
    }
    data.interrupts = [];
    this.#answers.clear();
    if (item) {
      data.title ||= oneLine(item.text, TITLE_LENGTH);
      drawing.message(thread.add(userMessage(item)));
      conversation.apply({ type: 'dequeued', id: item.id });
    }
    void this.#current.save();
    return new Run(conversation, thread, drawing, this.checkOrder);
  }

  #notRun(item: Queued | undefined, problem: Problem, mayHaveRun: boolean): void {
    const { conversation } = this.context;
    // The user can mend these, and the request then goes as it is.
    if (problem.kind === 'token' || problem.kind === 'certificate') {
      if (item) conversation.changeQueued(item.id, { state: 'waiting', next: false });
      return conversation.setStatus({ link: 'failed', problem });
    }
    if (!item)
      return this.#showPrompts(
        mayHaveRun ? t('No confirmation from the server; it may still have acted.') : problem.message,
      );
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
