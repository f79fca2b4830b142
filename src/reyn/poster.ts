import { t } from '@vscode/l10n';
import { errorText } from '../conversation/text';
import type { JsonObject } from '../json';
import { NetError, type Http } from '../net/http';
import { replyJson, replyReason } from '../net/problems';
import type { Link } from './link';
import { chatPath, type Post } from './wire';

export const REPLY_TIMEOUT = 10_000;
/** Older servers reply to a command only when it is done, so the request stays open this long. */
const LATE_REPLY_TIMEOUT = 10 * 60_000;
const DEFAULT_HEARTBEAT_SECONDS = 25;
/** A tick this far from its time means that the machine slept or its clock was set. */
const CLOCK_JUMP = 10_000;

export type Outcome =
  | { readonly type: 'delivered'; readonly body: JsonObject }
  | {
      readonly type: 'refused';
      readonly reason: string;
      readonly status?: number;
      readonly body?: JsonObject;
    }
  | { readonly type: 'unconfirmed' };

/** Sends POSTs under the stream's id, and a heartbeat whenever none has landed for an interval. */
export class Poster {
  readonly #interval: number;
  readonly #requests = new Set<AbortController>();
  #heartbeat: NodeJS.Timeout | undefined;
  #due = 0;

  constructor(
    private readonly http: Http,
    private readonly agent: string,
    private readonly link: Link,
  ) {
    const seconds = Number(process.env.REYN_AGUI_HEARTBEAT_INTERVAL_S);
    this.#interval = (seconds > 0 && seconds < 86_400 ? seconds : DEFAULT_HEARTBEAT_SECONDS) * 1000;
  }

  /** A reply that comes after the outcome was called unconfirmed goes to `onLate`. */
  post(body: Post, onLate?: (outcome: Outcome) => void): Promise<Outcome> {
    return this.#send('', body, onLate);
  }

  seize(): Promise<Outcome> {
    return this.#send('/seize', {});
  }

  /** The server has just heard from us. */
  restartHeartbeat(): void {
    clearTimeout(this.#heartbeat);
    this.#due = Date.now() + this.#interval;
    this.#heartbeat = setTimeout(() => void this.#beat(), this.#interval);
  }

  /** After a sleep the server has forgotten us, though it still answers every POST with 200. */
  checkClock(): void {
    const late = Date.now() - this.#due;
    if (this.link.id !== undefined && (late > CLOCK_JUMP || late < -this.#interval - CLOCK_JUMP))
      this.link.distrust('the clock jumped');
  }

  dispose(): void {
    clearTimeout(this.#heartbeat);
    for (const request of this.#requests) request.abort();
  }

  async #beat(): Promise<void> {
    const stream = this.link.id;
    const outcome = await this.post({ type: 'heartbeat' });
    if (outcome.type !== 'delivered' && stream !== undefined && stream === this.link.id)
      this.link.distrust('a heartbeat failed');
  }

  #send(route: string, body: object, onLate?: (outcome: Outcome) => void): Promise<Outcome> {
    this.checkClock();
    const stream = this.link.id;
    if (stream === undefined)
      return Promise.resolve({ type: 'refused', reason: t('Not connected, so nothing was sent.') });
    const request = new AbortController();
    this.#requests.add(request);
    return new Promise((resolve) => {
      let deliver = resolve as (outcome: Outcome) => void;
      let timer = setTimeout(() => {
        resolve({ type: 'unconfirmed' });
        deliver = (outcome) => onLate?.(outcome);
        timer = setTimeout(() => request.abort(), onLate ? LATE_REPLY_TIMEOUT : 0);
      }, REPLY_TIMEOUT);
      void this.#request(
        `${chatPath(this.agent)}${route}?connection_id=${stream}`,
        body,
        request.signal,
      ).then((outcome) => {
        clearTimeout(timer);
        this.#requests.delete(request);
        // A reply that waited out a sleep must not hide it.
        this.checkClock();
        if (outcome.type === 'delivered' && stream === this.link.id) this.restartHeartbeat();
        deliver(outcome);
      });
    });
  }

  async #request(path: string, body: object, signal: AbortSignal): Promise<Outcome> {
    try {
      const reply = await this.http.fetch({ path, body, signal });
      // A gateway's error does not say whether the server behind it acted.
      if (reply.status === 502 || reply.status === 504) return { type: 'unconfirmed' };
      if (reply.status >= 200 && reply.status < 300) return { type: 'delivered', body: replyJson(reply) };
      if (reply.status === 401) this.link.distrust('the token was refused');
      return { type: 'refused', reason: replyReason(reply), status: reply.status, body: replyJson(reply) };
    } catch (error) {
      return error instanceof NetError && !error.sent
        ? { type: 'refused', reason: errorText(error) }
        : { type: 'unconfirmed' };
    }
  }
}

/** The reply's body; any other outcome becomes an error for the user to read. */
export function delivered(outcome: Outcome): JsonObject {
  if (outcome.type === 'delivered') return outcome.body;
  throw new Error(
    outcome.type === 'refused'
      ? outcome.reason
      : t('No confirmation from the server; it may still have acted.'),
  );
}
