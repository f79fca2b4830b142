import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { AnswerOutcome, ChatContext, Connection, SlashCommand } from '../chat/connection';
import type { Answer } from '../conversation/prompts';
import { isStuck, type Image } from '../conversation/queue';
import { waitsForPerson, type Problem } from '../conversation/status';
import { errorText, oneLine } from '../conversation/text';
import { NetError, type Http, type Reply } from '../net/http';
import { networkProblem, replyProblem, replyReason } from '../net/problems';
import { threadCommands } from './commands';
import { Exchange, type Ending } from './exchange';
import { Answers, unconfirmedText } from './interrupts/answers';
import { OpenThread } from './openThread';
import { answerLeftoverCalls, runRequest, userMessage, type RunInput } from './request';
import { AgentNeeded, Route } from './route';
import { Run } from './run';
import { TITLE_LENGTH, type ThreadStore } from './store';

export interface AguiOptions {
  readonly checkOrder: boolean;
  /** Which agent to run, where one address serves several. */
  readonly agent: string;
}

/** One AG-UI endpoint. There is no standing stream: each run is a request of its own. */
export class AguiConnection implements Connection {
  readonly commands: readonly SlashCommand[];
  readonly #current: OpenThread;
  readonly #answers: Answers;
  readonly #route: Route;
  #running: { exchange: Exchange; done: Promise<void> } | undefined;
  #loading: Promise<void> | undefined;
  #switching = 0;
  #disposed = false;

  constructor(
    private readonly context: ChatContext,
    private readonly http: Http,
    store: ThreadStore,
    private readonly options: AguiOptions,
  ) {
    this.#current = new OpenThread(context, store);
    this.#answers = new Answers(context.conversation);
    this.#route = new Route(http, options.agent);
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

  answer(id: string, answer: Answer): Promise<AnswerOutcome> {
    if (this.#disposed) throw new Error(t('Not connected, so nothing was sent.'));
    const outcome = this.#answers.take(id, answer);
    if (outcome.type === 'left') {
      this.#current.leavePause();
      this.#answers.ask(this.#current.thread);
    } else if (outcome.type === 'held' && this.context.conversation.prompts.size > 0) {
      this.context.tell(t('Noted. The run resumes once every prompt has an answer.'));
    }
    this.#next();
    return Promise.resolve(outcome.type === 'left' ? { type: 'gone' } : outcome);
  }

  stop(): void {
    if (this.#running) return void this.#running.exchange.stop(false);
    const { data } = this.#current.thread;
    if (!this.#route.canStop(data)) return this.context.tell(t('Nothing is running.'));
    // A run can outlive the request that began it, as after a crash.
    void this.#route
      .stop(data)
      .then((stopped) =>
        this.context.tell(stopped ? t('An earlier run was stopped.') : t('Nothing is running.')),
      );
  }

  async chooseAgent(): Promise<boolean> {
    const { data } = this.#current.thread;
    const items = this.#route.agents.map((name) => ({ label: name, value: name }));
    data.agent ??= await this.context.dialogs.pick(t('Which agent is this thread for?'), items);
    return data.agent !== undefined;
  }

  async dispose(): Promise<void> {
    this.#disposed = true;
    const running = this.#running;
    await running?.exchange.stop(true);
    await running?.done;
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
    if (this.#running || ![...conversation.queue.values()].every(isStuck)) {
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

  /** Starts the next run, if one is due. */
  #next(): void {
    const { conversation } = this.context;
    const isOccupied = this.#running !== undefined || this.#switching > 0 || this.#disposed;
    const input = isOccupied || conversation.status.link !== 'connected' ? undefined : this.#dueInput();
    if (!input) return;
    const exchange = new Exchange(this.context, this.#current, this.#route);
    conversation.setStatus({ busy: true });
    const done = this.#run(exchange, input).finally(() => {
      this.#running = undefined;
      conversation.setStatus({ busy: false, stopping: undefined });
      this.#next();
    });
    this.#running = { exchange, done };
  }

  /** The answers to a whole pause, or without one, the oldest message. */
  #dueInput(): RunInput | undefined {
    const { thread } = this.#current;
    if (thread.data.pause) {
      this.#answers.reopenExpired();
      const resume = this.#answers.resume(thread);
      return resume && { type: 'resume', resume };
    }
    const item = [...this.context.conversation.queue.values()].find(({ state }) => state === 'waiting');
    return item && { type: 'message', item };
  }

  async #run(exchange: Exchange, input: RunInput): Promise<void> {
    const { thread } = this.#current;
    if (input.type === 'message')
      this.context.conversation.changeQueued(input.item.id, { state: 'sending', next: true });
    else this.#current.setSent(true);
    answerLeftoverCalls(thread);
    const ending = await exchange.send(runRequest(thread, input), () => this.#begin(input));
    if (ending.type !== 'streamed') return this.#notRun(input, ending);

    const run = ending.run ?? (input.type === 'message' ? this.#begin(input) : undefined);
    run?.end(ending.stop);
    if (run?.objection !== undefined) this.#current.setSent(false);
    this.#answers.ask(thread, run?.objection);
    void this.#current.save();
  }

  /** The agent has the request, so its input joins the thread. */
  #begin(input: RunInput): Run {
    const { conversation } = this.context;
    const { thread, drawing } = this.#current;
    if (input.type === 'message') {
      thread.data.title ||= oneLine(input.item.text, TITLE_LENGTH);
      drawing.message(thread.add(userMessage(input.item)));
      conversation.apply({ type: 'dequeued', id: input.item.id });
    }
    const run = new Run(conversation, thread, drawing, this.options.checkOrder);
    if (input.type === 'resume') {
      run.resume(input.resume.answered, () => {
        this.#answers.accepted();
        void this.#current.save();
      });
    }
    void this.#current.save();
    return run;
  }

  #notRun(input: RunInput, ending: Exclude<Ending, { type: 'streamed' }>): void {
    const { conversation } = this.context;
    const problem =
      ending.type === 'refused' ? this.#replyProblem(ending.reply) : this.#errorProblem(ending.error);
    const mayHaveRun =
      !waitsForPerson(problem) &&
      (ending.type === 'refused'
        ? ending.reply.status === 502 || ending.reply.status === 504
        : !(ending.error instanceof NetError) || ending.error.sent);
    if (input.type === 'resume') this.#current.setSent(mayHaveRun);
    // Once the person has mended it, the request goes as it is.
    if (waitsForPerson(problem)) {
      if (input.type === 'message')
        conversation.changeQueued(input.item.id, { state: 'waiting', next: false });
      return conversation.setStatus({ link: 'failed', problem });
    }
    if (input.type === 'resume')
      return this.#answers.ask(this.#current.thread, mayHaveRun ? unconfirmedText() : problem.message);
    for (const { id, state } of [...conversation.queue.values()]) {
      const isSent = id === input.item.id;
      if (!isSent && state !== 'waiting') continue;
      conversation.changeQueued(id, {
        state: isSent && mayHaveRun ? 'unconfirmed' : 'refused',
        reason: problem.message,
        next: false,
      });
    }
  }

  #errorProblem(error: unknown): Problem {
    if (!(error instanceof AgentNeeded)) return networkProblem(this.http.url, error);
    const agents = this.#route.agents.join(', ');
    return {
      kind: 'agent',
      message: t('{0} serves several agents: {1}. Pick one for this thread.', this.http.url, agents),
    };
  }

  #replyProblem(reply: Reply): Problem {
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
