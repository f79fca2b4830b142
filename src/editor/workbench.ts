import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Dialogs } from '../chat/connection';
import type { DemoServer } from '../demo/server';
import { asObject, asString } from '../json';
import { chatKey, Chats, isActive, type OpenChat } from './chats';
import { Credentials } from './credentials';
import { ask, confirm, pick, showError } from './dialogs';
import { Documents } from './documents';
import { exportConversation } from './export';
import { savedServers, saveServer, serverId, type Server } from './servers';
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
  #demo: Promise<DemoServer> | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    log: vscode.LogOutputChannel,
    act: (view: View, intent: Intent) => unknown,
  ) {
    this.credentials = new Credentials(context.secrets);
    this.chats = new Chats(context, this.credentials, log, (key) => this.#dialogsFor(key));
    this.views = new Views(context.extensionUri, act);
    this.chats.onDidChange(() => this.#closeUnneeded());
    this.views.onDidChange(() => this.#closeUnneeded());
  }

  /** Shows a server's agent in a view, connecting if need be. */
  async connect(view: View, given: Server): Promise<void> {
    let server = given;
    if (server.credential && !server.started) {
      // Saving takes a token that was typed into the setting out of it.
      if (await this.credentials.store(server, server.credential)) saveServer(server).catch(showError);
      server = { ...server, credential: undefined };
    }
    await this.show(view, await this.chats.open(server));
  }

  async show(view: View, open: OpenChat): Promise<void> {
    this.views.show(view, open);
    if (view === this.views.sidebar)
      await this.context.workspaceState.update(SIDEBAR_STATE, { version: 1, chat: open.key });
  }

  /** Reopens the chat that a view showed before a reload, if its server is still saved. */
  async restore(view: View, state: unknown = this.context.workspaceState.get(SIDEBAR_STATE)): Promise<void> {
    const key = asString(asObject(state).chat);
    if (!key?.startsWith('[')) return;
    const [id, agent] = JSON.parse(key) as [string, string];
    const server =
      id === 'reyn demo' ? await this.demoServer() : savedServers().find((each) => serverId(each) === id);
    if (server && !view.open) await this.connect(view, { ...server, agent: agent || server.agent });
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
      credential: { header: 'Authorization', value: `Bearer ${token}` },
    };
  }

  /** Local only: the server is not told. */
  async disconnect(open: OpenChat): Promise<void> {
    const detail =
      open.server?.protocol === 'ag-ui'
        ? t('The run stops.')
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
      disconnect: () => withChat((open) => this.disconnect(open)),
      exportConversation: () => withChat((open) => exportConversation(open.chat)),
    };
  }
}
