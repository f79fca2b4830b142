import { t } from '@vscode/l10n';
import type { AnswerOutcome, ChatContext, Connection, SlashCommand } from '../chat/connection';
import type { Answer } from '../conversation/prompts';
import { errorText } from '../conversation/text';
import { asObject, type JsonObject } from '../json';
import type { Http } from '../net/http';
import { replyReason } from '../net/problems';
import { Answers } from './answers';
import { reynCommands } from './commands';
import { ReynDecoder } from './decoder';
import { Link } from './link';
import { Outbox } from './outbox';
import { delivered, Poster, REPLY_TIMEOUT, type Outcome } from './poster';
import { Rewind } from './rewind';
import { artifactPath, MAIN_SESSION, type Post } from './wire';

/** Lets the display lane finish before a stream is swapped for a fresher snapshot. */
const REFRESH_DELAY = 1_500;
const DOWNLOAD_TIMEOUT = 60_000;

/** One agent on one Reyn server. */
export class ReynConnection implements Connection {
  readonly commands: readonly SlashCommand[];
  readonly imageAdvice = t(
    'Reyn has no upload. Save the image where the server can read it, and run /image with that path.',
  );
  readonly #link: Link;
  readonly #poster: Poster;
  readonly #decoder: ReynDecoder;
  readonly #outbox: Outbox;
  readonly #answers: Answers;
  #refreshTimer: NodeJS.Timeout | undefined;
  #stopTimer: NodeJS.Timeout | undefined;
  #older: Promise<void> | undefined;
  #stopInFlight = false;

  constructor(
    private readonly context: ChatContext,
    private readonly http: Http,
    private readonly agent: string,
  ) {
    const { conversation, log } = context;
    conversation.setStatus({ agent, session: MAIN_SESSION });
    const server = {
      run: (name: string, args: string) => this.forward(name, args),
      request: (body: Post) => this.#request(body),
      refresh: () => this.#decoder.markStale(),
      openArtifact: (ref: string, name: string) => this.openArtifact(ref, name),
    };
    const rewind = new Rewind(context, server, () => this.#decoder.state);
    this.#decoder = new ReynDecoder(context, {
      stale: () => this.#refreshSoon(),
      moved: () => this.#link.distrust('it was moved to another agent'),
      agentRemoved: (name) => context.dialogs.agentRemoved(name),
      rewindList: (text) => rewind.onList(text),
    });
    this.#link = new Link(http, agent, conversation, log, {
      opened: () => this.#decoder.streamOpened(),
      block: (block, event) => {
        this.#decoder.decode(block, event);
        if (block.frame === 'state') void this.#outbox.pump();
      },
      ready: () => {
        this.#poster.restartHeartbeat();
        void this.#outbox.pump();
      },
    });
    this.#poster = new Poster(http, agent, this.#link);
    this.#outbox = new Outbox(context, this.#link, this.#poster, this.#decoder.queue);
    this.#answers = new Answers(context, this.#link, this.#poster, this.#decoder);
    this.commands = reynCommands(context, server, rewind);
  }

  open(): void {
    if (this.#link.id === undefined) void this.#link.open();
  }

  wake(): void {
    this.#poster.checkClock();
  }

  recheck(): void {
    this.#link.distrust('its agent is no longer listed');
  }

  send(text: string): void {
    this.#outbox.add(text);
  }

  cancelQueued(id: string): Promise<void> {
    return this.#outbox.cancel(id);
  }

  answer(id: string, answer: Answer, takeControl: boolean): Promise<AnswerOutcome> {
    return this.#answers.answer(id, answer, takeControl);
  }

  async seize(): Promise<void> {
    await this.#answers.seize();
    this.context.tell(t('You are in control.'));
  }

  stop(): void {
    const { conversation } = this.context;
    if (conversation.status.readOnly) return this.context.tell(conversation.status.readOnly.reason);
    if (this.#stopInFlight) return;
    this.#stopInFlight = true;
    const { busy } = conversation.status;
    const awaitEcho = this.#link.expectEcho();
    if (busy) this.#showStopping();
    void this.#poster.post({ type: 'cancel_inflight' }).then((outcome) => {
      this.#stopInFlight = false;
      if (outcome.type === 'refused') {
        conversation.setStatus({ stopping: undefined });
        this.context.tell(t('Could not stop: {0}', outcome.reason));
      } else if (outcome.type === 'delivered') {
        if (busy) awaitEcho();
        else this.context.tell(t('Nothing is running.'));
      }
    });
  }

  /** The command's output comes over the stream, with nothing to tie it to this request. */
  async forward(name: string, args: string): Promise<void> {
    const { conversation } = this.context;
    if (conversation.status.readOnly) throw new Error(conversation.status.readOnly.reason);
    if (this.#link.id !== undefined)
      conversation.note('command', name === 'answer' ? '/answer …' : `/${name} ${args}`.trim());
    const check = (outcome: Outcome): void => {
      const body = delivered(outcome);
      if ((body.accepted ?? body.ran) === false) throw new Error(t('This server has no command /{0}.', name));
    };
    const outcome = await this.#poster.post({ type: 'slash_command', name, args }, (late) => {
      try {
        check(late);
      } catch (error) {
        this.context.tell(errorText(error));
      }
    });
    if (outcome.type === 'unconfirmed')
      this.context.tell(t('No confirmation yet for /{0}; it may still be running.', name));
    else check(outcome);
  }

  async shell(line: string): Promise<void> {
    const command = line.replace(/^!{1,2}/, '').trim();
    if (!command) throw new Error(t('Type a command after the "!".'));
    await this.forward(line.startsWith('!!') ? 'exec' : 'exec-attach', command);
  }

  loadOlder(): Promise<void> {
    return (this.#older ??= this.#fetchOlder().finally(() => (this.#older = undefined)));
  }

  async openArtifact(ref: string, name: string): Promise<void> {
    // A URL resolves these two, however they are escaped.
    if (ref === '.' || ref === '..') throw new Error(t('That is not an artifact reference.'));
    const reply = await this.http.fetch({
      path: artifactPath(this.agent, ref),
      signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT),
    });
    if (reply.status !== 200) throw new Error(t('Could not open {0}: {1}', name, replyReason(reply)));
    await this.context.dialogs.show(name, reply.body);
  }

  dispose(): void {
    clearTimeout(this.#refreshTimer);
    clearTimeout(this.#stopTimer);
    this.#link.dispose();
    this.#poster.dispose();
    this.#outbox.dispose();
  }

  async #request(body: Post): Promise<JsonObject> {
    const awaitEcho = this.#link.expectEcho();
    const reply = delivered(await this.#poster.post(body));
    if (reply.switched === true) awaitEcho();
    return reply;
  }

  #showStopping(): void {
    const { conversation } = this.context;
    conversation.setStatus({ stopping: 'asked' });
    clearTimeout(this.#stopTimer);
    this.#stopTimer = setTimeout(() => {
      if (conversation.status.stopping) conversation.setStatus({ stopping: 'silent' });
    }, REPLY_TIMEOUT);
  }

  async #fetchOlder(): Promise<void> {
    const { cursor } = this.#decoder.pages;
    const { session = MAIN_SESSION } = this.context.conversation.status;
    if (cursor === undefined) return;
    const body = delivered(
      await this.#poster.post({
        type: 'load_older_backlog_request',
        session_id: session,
        before_root_id: cursor,
      }),
    );
    // The reply names no session, so it is good only if the view has not moved.
    if (cursor === this.#decoder.pages.cursor && session === this.context.conversation.status.session)
      this.#decoder.olderPage(asObject(body._reyn));
  }

  /** Waits for an idle moment, since a new stream in mid-turn would leave a gap of its own. */
  #refreshSoon(): void {
    clearTimeout(this.#refreshTimer);
    if (this.#link.disposed) return;
    this.#refreshTimer = setTimeout(() => {
      const { busy, readOnly, link } = this.context.conversation.status;
      if (link !== 'connected' || readOnly || !this.#decoder.needsSnapshot) return;
      if (busy) this.#refreshSoon();
      else void this.#link.open();
    }, REFRESH_DELAY);
  }
}
