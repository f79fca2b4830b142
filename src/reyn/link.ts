import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import type { Log } from '../chat/connection';
import type { Conversation } from '../conversation/conversation';
import type { Problem } from '../conversation/status';
import { errorText } from '../conversation/text';
import { asText, isObject, parseJson, type JsonObject } from '../json';
import type { Http, Reply } from '../net/http';
import { networkProblem, replyJson, replyProblem, replyReason } from '../net/problems';
import { chatPath } from './wire';

/** The first tries fall well inside the server's 20 s grace window for pending prompts. */
const RETRY_DELAYS = [200, 500, 1_000, 2_000, 3_000, 3_000, 3_000, 3_000, 5_000];
/** A stream that dies younger than this does not reset the delays. */
const STABLE_AFTER = 3_000;
const FIRST_EVENT_TIMEOUT = 12_000;
export const ECHO_TIMEOUT = 10_000;

interface Stream {
  readonly id: string;
  readonly abort: AbortController;
  /** What the old stream delivered while this one was opening. This one's snapshot supersedes it. */
  readonly held: string[];
  openedAt?: number;
  hasSnapshot?: boolean;
}

export interface LinkHandlers {
  opened(): void;
  block(block: JsonObject, event: JsonObject): void;
  /** The snapshots are in, so POSTs may go. */
  ready(): void;
}

/** Keeps one event stream to an agent open, each under a new connection id. */
export class Link {
  disposed = false;
  #current: Stream | undefined;
  #opening: Stream | undefined;
  #retryTimer: NodeJS.Timeout | undefined;
  #echoTimer: NodeJS.Timeout | undefined;
  #events = 0;
  /** The count of events at which an echo was last awaited. */
  #silentSince: number | undefined;
  #failures = 0;
  #waiters: ((ready: boolean) => void)[] = [];

  constructor(
    private readonly http: Http,
    private readonly agent: string,
    private readonly conversation: Conversation,
    private readonly log: Log,
    private readonly handlers: LinkHandlers,
  ) {}

  /** The connection id to POST under; none while the stream is down. */
  get id(): string | undefined {
    return this.#current?.hasSnapshot ? this.#current.id : undefined;
  }

  /**
   * Opens a new stream, and resolves with whether it came up. The old one closes only afterwards,
   * because the server denies a prompt raised while no stream is open.
   */
  open(): Promise<boolean> {
    if (this.disposed) return Promise.resolve(false);
    clearTimeout(this.#retryTimer);
    if (!this.#opening) {
      if (this.conversation.status.link === 'failed')
        this.conversation.setStatus({ link: 'connecting', problem: undefined });
      void this.#run((this.#opening = { id: randomUUID(), abort: new AbortController(), held: [] }));
    }
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  /** The stream is believed dead: nothing is sent until a new one is up. */
  distrust(reason: string): void {
    this.log.info(`Reopening the stream: ${reason}`);
    if (this.#current) this.#current.hasSnapshot = false;
    if (this.conversation.status.link === 'connected') this.conversation.setStatus({ link: 'reconnecting' });
    void this.open();
  }

  /**
   * For a request that the server always echoes. Call the result once it is accepted: a stream that
   * has then stayed silent is dead.
   */
  expectEcho(): () => void {
    const before = this.#events;
    const check = (): void => {
      if (this.#events === before && this.id !== undefined) this.distrust('a request had no echo');
    };
    return () => {
      // A repeat does not start the wait again.
      if (this.#events !== before || this.#silentSince === before || this.disposed) return;
      this.#silentSince = before;
      clearTimeout(this.#echoTimer);
      this.#echoTimer = setTimeout(check, ECHO_TIMEOUT);
    };
  }

  dispose(): void {
    this.disposed = true;
    this.#close();
  }

  #close(): void {
    clearTimeout(this.#echoTimer);
    clearTimeout(this.#retryTimer);
    const streams = [this.#current, this.#opening];
    this.#current = this.#opening = undefined;
    for (const stream of streams) stream?.abort.abort();
    this.#resolve(false);
  }

  async #run(stream: Stream): Promise<void> {
    // Loading a long history can take the server a while, so each try waits longer.
    const patience = FIRST_EVENT_TIMEOUT * Math.min(1 + this.#failures, 5);
    const timer = setTimeout(() => {
      if (stream.hasSnapshot === undefined) stream.abort.abort();
    }, patience);
    let problem: Problem | undefined;
    try {
      const reply = await this.http.stream(
        { path: `${chatPath(this.agent)}/events?connection_id=${stream.id}`, signal: stream.abort.signal },
        { onEvent: (data) => this.#onEvent(stream, data), onOversize: () => this.#onOversize(stream) },
      );
      problem = reply && this.#problemIn(reply);
    } catch (error) {
      problem = networkProblem(this.http.url, error);
    }
    clearTimeout(timer);
    if (stream.abort.signal.aborted) {
      problem = {
        kind: 'unreachable',
        message: t(
          '{0} took the connection but sent no Reyn events. Check that it is a Reyn server.',
          this.http.url,
        ),
      };
    }
    this.#onClose(stream, problem);
  }

  #onEvent(stream: Stream, data: string): void {
    if (stream !== this.#current && stream !== this.#opening) return;
    this.#events++;
    if (this.#opening && stream !== this.#opening) return void this.#opening.held.push(data);
    const event = parseJson(data);
    if (!isObject(event)) return this.#skip(t('it is not valid JSON, or nests too deeply'));
    const block = event._reyn;
    if (!isObject(block)) return;
    if (stream === this.#opening) this.#promote(stream);
    try {
      this.handlers.block(block, event);
    } catch (error) {
      this.#skip(errorText(error));
    }
    if (block.frame === 'state' && stream.hasSnapshot === undefined) {
      stream.hasSnapshot = true;
      this.log.info(`Connected to ${this.agent}`);
      this.conversation.setStatus({ link: 'connected', problem: undefined });
      this.handlers.ready();
      this.#resolve(true);
    }
  }

  #promote(stream: Stream): void {
    const old = this.#current;
    this.#current = stream;
    this.#opening = undefined;
    stream.openedAt = Date.now();
    stream.held.length = 0;
    old?.abort.abort();
    this.handlers.opened();
  }

  #onOversize(stream: Stream): void {
    if (stream.hasSnapshot !== undefined) return this.#skip(t('it is larger than 64 MiB'));
    const text = t('The history is larger than 64 MiB, so it is not shown. New messages still arrive.');
    this.conversation.apply({
      type: 'row',
      row: { id: 'oversized', kind: 'notice', level: 'warning', text },
    });
  }

  #skip(reason: string): void {
    this.conversation.note('warning', t('An event from the server was skipped: {0}.', reason));
  }

  #onClose(stream: Stream, problem: Problem | undefined): void {
    if (stream === this.#current) this.#current = undefined;
    else if (stream === this.#opening) this.#opening = undefined;
    else return;
    const old = this.#current;
    if (old) for (const data of stream.held) this.#onEvent(old, data);
    this.log.info(problem?.message ?? 'The stream closed');
    if (stream.openedAt !== undefined && Date.now() - stream.openedAt > STABLE_AFTER) this.#failures = 0;

    const final = problem !== undefined && problem.kind !== 'unreachable';
    if (final) this.#close();
    if (this.id === undefined) {
      const trying = this.conversation.status.link === 'connecting' ? 'connecting' : 'reconnecting';
      this.conversation.setStatus({ link: final ? 'failed' : trying, problem });
    }
    if (final || this.#opening) return;
    this.#resolve(false);
    this.#retryTimer = setTimeout(
      () => void this.open(),
      RETRY_DELAYS[this.#failures++] ?? RETRY_DELAYS.at(-1),
    );
  }

  #problemIn(reply: Reply): Problem {
    const { url } = this.http;
    if (reply.status === 404 && /^agent .* not found/.test(asText(replyJson(reply).error))) {
      return { kind: 'agent', message: t('{0} has no agent named "{1}". Pick another.', url, this.agent) };
    }
    if (reply.status >= 500 || reply.status === 429) {
      return {
        kind: 'unreachable',
        message: t('{0} is failing: {1}. Check its log.', url, replyReason(reply)),
      };
    }
    const message = t(
      '{0} is not a Reyn server (HTTP {1}). Check the address; for another kind of agent, set its protocol to "ag-ui".',
      url,
      reply.status,
    );
    return replyProblem(url, reply) ?? { kind: 'wrongServer', message };
  }

  #resolve(ready: boolean): void {
    for (const resolve of this.#waiters.splice(0)) resolve(ready);
  }
}
