import { t } from '@vscode/l10n';
import type { ChatContext } from '../chat/connection';
import { parseJson } from '../json';
import type { Reply } from '../net/http';
import { eventLog } from './eventLog';
import type { OpenThread } from './openThread';
import type { Route } from './route';
import type { Run, Stop } from './run';

/** How long a stream may stay open after its run, for a late error or another run. */
const LINGER = 2_000;
/** The most that a crash can lose of a reply that is streaming. */
const CHECKPOINT = 5_000;
/** A runtime can stop only a run that it has begun, so Stop waits this long for the first event. */
const START_TIMEOUT = 2_000;

export type Ending =
  /** The server answered with a stream, or the person closed the request. */
  | { readonly type: 'streamed'; readonly run?: Run; readonly stop?: Stop }
  | { readonly type: 'refused'; readonly reply: Reply }
  | { readonly type: 'failed'; readonly error: unknown };

/** One request and its stream, from sending to closing. */
export class Exchange {
  readonly #abort = new AbortController();
  #run: Run | undefined;
  #stop: Stop | undefined;
  #asking: Promise<void> | undefined;
  #onStart: (() => void) | undefined;

  constructor(
    private readonly context: ChatContext,
    private readonly current: OpenThread,
    private readonly route: Route,
  ) {}

  /** `begin` is called at the first event, which shows that the agent has the request. */
  async send(body: object, begin: () => Run): Promise<Ending> {
    const { signal } = this.#abort;
    const log = eventLog(this.context);
    let linger: NodeJS.Timeout | undefined;
    let checkpoint: NodeJS.Timeout | undefined;
    const save = (): void => void this.current.save().then(() => (checkpoint = undefined));
    const begun = (): Run => (this.#run ??= begin());
    const onEvent = (data: string): void => {
      if (data === '[DONE]' || data === '') return;
      log(data);
      begun().feed(parseJson(data));
      this.#onStart?.();
      checkpoint ??= setTimeout(save, CHECKPOINT);
      if (linger) clearTimeout(linger);
      linger = this.#run?.hasOutcome ? setTimeout(() => this.#abort.abort(), LINGER) : undefined;
    };
    const onOversize = (): void =>
      begun().warn(t('An event from the server was skipped: {0}.', t('it is larger than 64 MiB')));
    try {
      const reply = await this.route.run(this.current.thread.data, body, signal, { onEvent, onOversize });
      if (reply) return { type: 'refused', reply };
    } catch (error) {
      if (!this.#run && !signal.aborted) return { type: 'failed', error };
    } finally {
      clearTimeout(linger);
      clearTimeout(checkpoint);
    }
    // The stream can end before the reply to our stop has come.
    if (this.#asking) await this.#asking;
    return { type: 'streamed', run: this.#run, stop: this.#stop };
  }

  /**
   * A runtime that has agreed to stop still finishes the tool that is running, and takes no new run
   * until then. So its stream stays open, unless `closes` or a second press says otherwise.
   */
  async stop(closes: boolean): Promise<void> {
    if (this.#run?.hasOutcome) return this.#abort.abort();
    this.#stop ??= 'unconfirmed';
    if (!this.route.canStop(this.current.thread.data)) return this.#abort.abort();
    const isRepeat = this.#asking !== undefined;
    await (this.#asking ??= this.#askToStop());
    if (closes || isRepeat || this.#stop !== 'confirmed') this.#abort.abort();
  }

  async #askToStop(): Promise<void> {
    this.context.conversation.setStatus({ stopping: 'asked' });
    if (!this.#run) {
      await new Promise<void>((resolve) => {
        this.#onStart = resolve;
        setTimeout(resolve, START_TIMEOUT);
      });
    }
    if (await this.route.stop(this.current.thread.data)) this.#stop = 'confirmed';
  }
}
