import { t } from '@vscode/l10n';
import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { Chat, type ChatOptions } from '../chat/chat';
import type { ChatContext, Connection, Dialogs } from '../chat/connection';
import { withImageFiles } from '../chat/imageFiles';
import { withSeal } from '../chat/sealedStorage';
import { Vault } from '../chat/vault';
import { Mask } from '../conversation/mask';
import { isStuck } from '../conversation/queue';
import { secretsOf } from '../net/credential';
import { httpClient, type Endpoint, type Http } from '../net/http';
import { ReynConnection } from '../reyn/connection';
import type { Credentials } from './credentials';
import { serverId, type Server } from './servers';

/** A chat with what the editor knows about it. A recording has no server. */
export interface OpenChat {
  readonly key: string;
  readonly title: string;
  readonly chat: Chat;
  readonly endpoint: Endpoint;
  server?: Server;
  /** When the person last asked to connect, until that has worked or failed. */
  askedAt?: number;
}

const SEAL_KEY = JSON.stringify(['seal key', 1]);

type Connector = (context: ChatContext, http: Http) => Connection;

export const SAVED_CHAT = 'chat ';

/** Most AG-UI endpoints have just one agent, which has no name. */
export const chatKey = (server: Server): string =>
  JSON.stringify([
    serverId(server),
    server.protocol === 'ag-ui' && server.agent === 'default' ? '' : server.agent,
  ]);

export const threadFolder = ({ globalStorageUri }: vscode.ExtensionContext, url: string): string =>
  join(globalStorageUri.fsPath, 'threads', createHash('sha256').update(url).digest('hex').slice(0, 16));

/** A turn is running, or something waits for the user or the server. */
export function isActive({ conversation }: Chat): boolean {
  const unsent = [...conversation.queue.values()].some((item) => item.own && !isStuck(item));
  return (
    conversation.status.link !== 'failed' &&
    (conversation.status.busy || conversation.prompts.size > 0 || unsent)
  );
}

/** The open chats: one for each agent of each server, however many views show it. */
export class Chats {
  readonly #open = new Map<string, OpenChat>();
  /** Disconnected, but perhaps still shown, so what is typed or attached there is still kept. */
  readonly #closed = new Map<string, Chat>();
  readonly #changed = new vscode.EventEmitter<OpenChat>();
  /** Fires when a chat's status, prompts or queue change. */
  readonly onDidChange = this.#changed.event;
  readonly #vault: Vault;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly credentials: Credentials,
    private readonly log: vscode.LogOutputChannel,
    private readonly dialogsFor: (key: string) => Dialogs,
  ) {
    const { secrets } = context;
    this.#vault = new Vault({ get: () => secrets.get(SEAL_KEY), set: (key) => secrets.store(SEAL_KEY, key) });
  }

  get all(): OpenChat[] {
    return [...this.#open.values()];
  }

  get(key: string): OpenChat | undefined {
    return this.#open.get(key);
  }

  async open(server: Server): Promise<OpenChat> {
    const key = chatKey(server);
    const onRefused = (): void =>
      this.get(key)?.chat.tell(t('The server refused the new token, so the earlier one stays.'), 'error');
    const [{ access, trial }, connect] = await Promise.all([
      this.credentials.get(server, onRefused),
      this.#connector(server),
      this.#vault.load(),
    ]);
    await this.#release(key);
    const open = this.#open.get(key) ?? this.#create(key, server, connect);
    open.server = server;
    Object.assign(open.endpoint, { access, trial, fingerprint: server.fingerprint });
    open.chat.conversation.mask.add({ tokens: [access, trial?.earlier].flatMap(secretsOf) });
    open.chat.connection.open();
    return open;
  }

  /** Throws when the text holds no event. */
  async openRecording(title: string, text: string): Promise<OpenChat> {
    const [{ readRecording }, { RecordingConnection }] = await Promise.all([
      import('../recording/read'),
      import('../recording/connection'),
    ]);
    const entries = readRecording(text);
    const storage = { read: () => undefined, write: () => Promise.resolve() };
    const open = this.#add(
      { key: randomUUID(), title, endpoint: { url: '' } },
      { storage },
      (context) => new RecordingConnection(context, entries),
    );
    open.chat.connection.open();
    return open;
  }

  async close(open: OpenChat): Promise<void> {
    if (this.#open.get(open.key) !== open) return;
    this.#open.delete(open.key);
    this.#closed.set(open.key, open.chat);
    await open.chat.close();
  }

  /** Lets go of the disconnected chats that no view shows. */
  async releaseClosed(isShown: (key: string) => boolean): Promise<void> {
    await Promise.all(
      [...this.#closed.keys()].filter((key) => !isShown(key)).map((key) => this.#release(key)),
    );
  }

  async dispose(): Promise<void> {
    this.#changed.dispose();
    await Promise.all(this.all.map((open) => this.close(open)));
    await this.releaseClosed(() => false);
  }

  async #release(key: string): Promise<void> {
    const chat = this.#closed.get(key);
    await chat?.dispose();
    if (this.#closed.get(key) === chat) this.#closed.delete(key);
  }

  /** AG-UI's code loads on first use. */
  async #connector({ protocol, url, agent, checkOrder }: Server): Promise<Connector> {
    if (protocol === 'reyn') return (context, http) => new ReynConnection(context, http, agent);
    const [{ AguiConnection }, { ThreadStore }] = await Promise.all([
      import('../agui/connection'),
      import('../agui/store'),
    ]);
    const folder = threadFolder(this.context, url);
    return (context, http) =>
      new AguiConnection(context, http, new ThreadStore(folder, this.#vault), {
        checkOrder: checkOrder !== false,
        agent,
      });
  }

  #create(key: string, server: Server, connect: Connector): OpenChat {
    const { workspaceState, globalStorageUri } = this.context;
    const endpoint: Endpoint = { url: server.url };
    const mask = new Mask();
    const stored: ChatOptions['storage'] = {
      read: () => workspaceState.get(SAVED_CHAT + key),
      write: (saved) => workspaceState.update(SAVED_CHAT + key, saved),
    };
    const storage = withImageFiles(
      withSeal(stored, this.#vault, mask),
      join(globalStorageUri.fsPath, 'images'),
    );
    return this.#add({ key, title: server.name, endpoint, server }, { storage, mask }, (context) =>
      connect(context, httpClient(endpoint)),
    );
  }

  #add(
    facts: Omit<OpenChat, 'chat'>,
    keeping: Pick<ChatOptions, 'storage' | 'mask'>,
    connect: ChatOptions['connect'],
  ): OpenChat {
    const line = (text: string): string => `[${facts.title}] ${text}`;
    const log = {
      info: (text: string) => this.log.info(line(text)),
      trace: (text: () => string) => {
        if (this.log.logLevel === vscode.LogLevel.Trace) this.log.trace(line(text()));
      },
    };
    const open = {
      ...facts,
      chat: new Chat({ dialogs: this.dialogsFor(facts.key), ...keeping, log, connect }),
    };
    let due = false;
    // Frames come in bursts, and listeners want to see the state that a burst leaves.
    open.chat.subscribe(({ type }) => {
      if (type !== 'panel' || due) return;
      due = true;
      queueMicrotask(() => {
        due = false;
        this.#changed.fire(open);
      });
    });
    this.#open.set(open.key, open);
    return open;
  }
}
