import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { AguiConnection } from '../agui/connection';
import { ThreadStore } from '../agui/store';
import { Chat, type ChatOptions } from '../chat/chat';
import type { Dialogs } from '../chat/connection';
import { isStuck } from '../conversation/queue';
import { withoutTokens } from '../net/credential';
import { httpClient, type Endpoint } from '../net/http';
import { RecordingConnection } from '../recording/connection';
import type { Entry } from '../recording/read';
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
}

export const chatKey = (server: Server): string =>
  JSON.stringify([serverId(server), server.protocol === 'reyn' ? server.agent : '']);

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
  readonly #changed = new vscode.EventEmitter<OpenChat>();
  /** Fires when a chat's status, prompts or queue change. */
  readonly onDidChange = this.#changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly credentials: Credentials,
    private readonly log: vscode.LogOutputChannel,
    private readonly dialogsFor: (key: string) => Dialogs,
  ) {}

  get all(): OpenChat[] {
    return [...this.#open.values()];
  }

  get(key: string): OpenChat | undefined {
    return this.#open.get(key);
  }

  async open(server: Server): Promise<OpenChat> {
    const key = chatKey(server);
    const credential = await this.credentials.get(server);
    const open = this.#open.get(key) ?? this.#create(key, server);
    open.server = server;
    Object.assign(open.endpoint, { credential, fingerprint: server.fingerprint });
    open.chat.connection.open();
    return open;
  }

  openRecording(title: string, entries: readonly Entry[]): OpenChat {
    const storage = { read: () => undefined, write: () => Promise.resolve() };
    const open = this.#add(
      { key: randomUUID(), title, endpoint: { url: '' } },
      storage,
      (context) => new RecordingConnection(context, entries),
    );
    open.chat.connection.open();
    return open;
  }

  async close(open: OpenChat): Promise<void> {
    if (this.#open.get(open.key) !== open) return;
    this.#open.delete(open.key);
    await open.chat.dispose();
  }

  async dispose(): Promise<void> {
    this.#changed.dispose();
    await Promise.all(this.all.map((open) => this.close(open)));
  }

  #create(key: string, server: Server): OpenChat {
    const { workspaceState, globalStorageUri } = this.context;
    const endpoint: Endpoint = { url: server.url };
    const http = httpClient(endpoint);
    const threads = join(
      globalStorageUri.fsPath,
      'threads',
      createHash('sha256').update(server.url).digest('hex').slice(0, 16),
    );
    return this.#add(
      { key, title: server.name, endpoint, server },
      {
        read: () => workspaceState.get(`chat ${key}`),
        write: (saved) => workspaceState.update(`chat ${key}`, saved),
      },
      (context) =>
        server.protocol === 'reyn'
          ? new ReynConnection(context, http, server.agent)
          : new AguiConnection(context, http, new ThreadStore(threads), server.checkOrder !== false),
    );
  }

  #add(
    facts: Omit<OpenChat, 'chat'>,
    storage: ChatOptions['storage'],
    connect: ChatOptions['connect'],
  ): OpenChat {
    const line = (text: string): string =>
      `[${facts.title}] ${withoutTokens(text, facts.endpoint.credential)}`;
    const log = {
      info: (text: string) => this.log.info(line(text)),
      trace: (text: () => string) => {
        if (this.log.logLevel === vscode.LogLevel.Trace) this.log.trace(line(text()));
      },
    };
    const open = { ...facts, chat: new Chat({ dialogs: this.dialogsFor(facts.key), storage, log, connect }) };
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
