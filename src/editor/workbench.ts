import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Dialogs } from '../chat/connection';
import type { DemoServer } from '../demo/server';
import { asObject, asString } from '../json';
import { isExposed } from '../net/address';
import { bearer } from '../net/credential';
import { chatKey, Chats, isActive, type OpenChat } from './chats';
import { Credentials } from './credentials';
import { ask, confirm, pick, showError } from './dialogs';
import { Documents } from './documents';
import { exportConversation } from './export';
import { savedServers, saveServer, serverId, type Server } from './servers';
import { serverOfKey, upgradeSavedChats, upgradeServer } from './upgrade';
import type { View } from './view';
import { Views } from './views';
import type { Intent } from '../messages';

const SIDEBAR_STATE = 'sidebar';

/** Puts chats into views, and closes the ones that nobody needs. It lives as long as the extension. */
export class Workbench {
  readonly credentials: Credentials;
  readonly documents = new Documents();
  readonly chats: Chats;
  readonly views: Views;
  readonly #upgraded: Promise<void>;
  #demo: Promise<DemoServer> | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    log: vscode.LogOutputChannel,
    act: (view: View, intent: Intent) => unknown,
  ) {
    this.#upgraded = upgradeSavedChats(context.workspaceState).catch(showError);
    this.credentials = new Credentials(context.secrets);
    this.chats = new Chats(context, this.credentials, log, (key) => this.#dialogsFor(key));
    this.views = new Views(context.extensionUri, act);
    this.chats.onDidChange(() => this.#closeUnneeded());
    this.views.onDidChange(() => this.#closeUnneeded());
  }

  /** Shows a server's agent in a view, connecting if need be. Unless `isAsked`, no dialog opens. */
  async connect(view: View, given: Server, isAsked = true): Promise<void> {
    const open = await this.chats.open(await this.settle(given, isAsked));
    open.askedAt = isAsked && open.chat.conversation.status.link !== 'connected' ? Date.now() : undefined;
    await this.show(view, open);
  }

  /** Moves a credential that came with the server into secret storage, and out of the setting. */
  async settle(server: Server, isAsked = true): Promise<Server> {
    const { access, formerUrl } = server;
    if (!access || server.started) return server;
    await upgradeServer(server, this.context, this.credentials);
    // One that version 0.1 left in the address has been sent there all along.
    const hasConsent = formerUrl !== undefined || !isExposed(server.url);
    if (!hasConsent && !isAsked) return server;
    if (await this.credentials.store(server, access, hasConsent)) saveServer(server).catch(showError);
    return { ...server, access: undefined, formerUrl: undefined };
  }

  async show(view: View, open: OpenChat): Promise<void> {
    this.views.show(view, open);
    if (view === this.views.sidebar)
      await this.context.workspaceState.update(SIDEBAR_STATE, { version: 1, chat: open.key });
  }

  /** Reopens the chat that a view showed before a reload, if its server is still saved. */
  async restore(view: View, state: unknown = this.context.workspaceState.get(SIDEBAR_STATE)): Promise<void> {
    const key = asString(asObject(state).chat);
    await this.#upgraded;
    if (key === undefined) return;
    const server = key.startsWith('["reyn demo"') ? await this.demoServer() : serverOfKey(key);
    if (server && !view.open) await this.connect(view, server, false);
  }

  async demoServer(): Promise<Server> {
    this.#demo ??= import('../demo/server').then(({ startDemoServer }) => startDemoServer());
    const { url, token } = await this.#demo;
    return {
      name: t('Scripted demo'),
      url,
      protocol: 'reyn',
      agent: 'default',
      started: 'demo',
      access: { credential: bearer(token) },
    };
  }

  /** Local only: the server is not told. */
  async disconnect(open: OpenChat): Promise<void> {
    const detail =
      open.server?.protocol === 'ag-ui'
        ? t('The request is closed. Not every agent stops when it is.')
        : t('The turn goes on without you, and the server denies any prompt that nobody can answer.');
    if (
      open.chat.conversation.status.busy &&
      !(await confirm(t('Disconnect while a turn is running?'), detail, t('Disconnect')))
    )
      return;
    await this.chats.close(open);
    if (this.views.sidebar.open === open) await this.context.workspaceState.update(SIDEBAR_STATE, undefined);
  }

  /** The settings have changed. What needs no new connection takes effect at once. */
  applySettings(): void {
    const saved = savedServers();
    for (const open of this.chats.all) {
      const { server } = open;
      const entry = server && saved.find((each) => serverId(each) === serverId(server));
      if (entry) open.server = { ...server, root: entry.root };
    }
    for (const view of this.views.all) view.presenter?.refresh();
  }

  /** Brings a chat into sight, in the sidebar if no view has it. */
  async reveal(open: OpenChat, preserveFocus = false): Promise<void> {
    const [view = this.views.sidebar] = this.views.showing(open.key);
    if (view.open !== open) await this.show(view, open);
    await this.views.reveal(view, preserveFocus);
  }

  async dispose(): Promise<void> {
    this.views.dispose();
    await this.chats.dispose();
    (await this.#demo)?.dispose();
  }

  /** An agent that is busy or waiting stays connected in the background until it is idle. */
  #closeUnneeded(): void {
    // A chat is opened before its view shows it, so this waits for the task in hand to end.
    setImmediate(() => {
      for (const open of this.chats.all) {
        if (this.views.showing(open.key).length === 0 && !isActive(open.chat)) void this.chats.close(open);
      }
      void this.chats.releaseClosed((key) => this.views.showing(key).length > 0);
    });
  }

  #dialogsFor(key: string): Dialogs {
    const view = (): View | undefined => this.views.showing(key)[0];
    const withChat = async (action: (open: OpenChat, view: View) => Promise<void>): Promise<void> => {
      const shown = view();
      if (shown?.open) await action(shown.open, shown);
    };
    return {
      pick,
      ask,
      confirm,
      copy: async (text) => vscode.env.clipboard.writeText(text),
      show: (name, content) => this.documents.show(name, content),
      switchAgent: (agent) =>
        withChat(async ({ server }, shown) => {
          if (server && chatKey({ ...server, agent }) !== key)
            await this.connect(shown, { ...server, agent });
        }),
      agentRemoved: (agent) => {
        const server = this.chats.get(key)?.server;
        if (server) this.chats.get(chatKey({ ...server, agent }))?.chat.connection.recheck?.();
      },
      disconnect: () => withChat((open) => this.disconnect(open)),
      exportConversation: () => withChat((open) => exportConversation(open.chat)),
    };
  }
}
