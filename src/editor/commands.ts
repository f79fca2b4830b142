import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Attachment } from '../chat/attachments';
import { asString } from '../json';
import { answerPrompt } from './answerPrompt';
import type { OpenChat } from './chats';
import { chooseServer } from './chooseServer';
import { fileContext, problemsContext, selectionContext, terminalContext } from './context';
import { showError } from './dialogs';
import type { LocalServer } from './localServer';
import { safeFileName } from './safeText';
import type { Server } from './servers';
import { pickSlashLine } from './slashPicker';
import type { View } from './view';
import type { Workbench } from './workbench';

const MAX_RECORDING_BYTES = 256 * 1024 * 1024;

const asUri = (value: unknown): vscode.Uri | undefined => (value instanceof vscode.Uri ? value : undefined);

/** Registers the palette's commands. An error that one throws becomes a notification. */
export function registerCommands(
  workbench: Workbench,
  local: LocalServer,
  log: vscode.LogOutputChannel,
): vscode.Disposable[] {
  const { views, chats, credentials } = workbench;

  function current(): OpenChat {
    const { open } = views.active;
    if (!open) throw new Error(t('Connect to an agent first, with "Reyn: Connect".'));
    return open;
  }

  async function connect(server: Server | undefined, view: () => View = () => views.sidebar): Promise<void> {
    if (!server) return;
    const target = view();
    await views.reveal(target);
    await workbench.connect(target, server);
  }

  async function run(line: string | undefined): Promise<void> {
    const open = current();
    const chosen = line ?? (await pickSlashLine(open.chat.commands));
    if (!chosen) return;
    await workbench.reveal(open, true);
    await open.chat.run(chosen);
  }

  async function attach(contexts: readonly Omit<Attachment, 'id'>[]): Promise<void> {
    if (!views.active.open) await connect(await chooseServer(undefined));
    const open = current();
    for (const context of contexts) open.chat.attach(context);
    await workbench.reveal(open);
  }

  async function openRecording(given: vscode.Uri | undefined): Promise<void> {
    const [uri] = given
      ? [given]
      : ((await vscode.window.showOpenDialog({ title: t('Open a recorded stream') })) ?? []);
    if (!uri) return;
    if ((await vscode.workspace.fs.stat(uri)).size > MAX_RECORDING_BYTES)
      throw new Error(t('A recording can be at most 256 MiB.'));
    const text = await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri));
    const open = await chats.openRecording(safeFileName(uri.path), text);
    const view = views.addTab();
    await workbench.show(view, open);
    await views.reveal(view);
  }

  async function changeToken(change: (server: Server) => Thenable<unknown>): Promise<void> {
    const chosen = await chooseServer(undefined);
    if (!chosen) return;
    const server = await workbench.settle(chosen);
    await change(server);
    for (const open of chats.all) if (open.server?.url === server.url) await chats.open(open.server);
  }

  const commands: Record<string, (...args: unknown[]) => unknown> = {
    connect: async (name) => connect(await chooseServer(asString(name))),
    connectInTab: async (name) => connect(await chooseServer(asString(name)), () => views.addTab()),
    demo: async () => connect(await workbench.demoServer()),
    disconnect: () => workbench.disconnect(current()),
    focus() {
      const waiting = [views.active.open, ...chats.all].find((open) => open?.chat.conversation.prompts.size);
      return waiting ? workbench.reveal(waiting) : views.reveal(views.active);
    },
    async openInTab() {
      const open = current();
      const view = views.addTab();
      await workbench.show(view, open);
      await views.reveal(view);
    },
    openRecording: (uri) => openRecording(asUri(uri)),
    startLocalServer: async () => connect(await local.start()),
    stopLocalServer: () => local.stop(),
    setToken: () => changeToken((server) => credentials.ask(server, undefined)),
    forgetToken: () => changeToken((server) => credentials.forget(server)),
    showLog: () => log.show(),

    runSlashCommand: (line) => run(asString(line)),
    answerPrompt: () => answerPrompt(workbench),
    stop: () => current().chat.connection.stop(),
    seize() {
      const { connection } = current().chat;
      if (!connection.seize) throw new Error(t('This agent has no control to take.'));
      return connection.seize();
    },
    async find() {
      await workbench.reveal(current());
      views.active.focus('find');
    },
    toggleArrivalOrder: () => views.active.presenter?.toggleArrivalOrder(),
    export: () => run('/export'),
    newThread: () => run('/new'),
    openThread: () => run('/threads'),
    renameThread: () => run('/rename'),
    deleteThread: () => run('/delete'),
    showState: () => run('/state'),

    addSelection: () => attach(selectionContext()),
    addFile: async (uri, selected) =>
      attach(
        await Promise.all(
          (Array.isArray(selected) ? selected : [uri]).map((each) => fileContext(asUri(each))),
        ),
      ),
    addProblems: (uri, problems) =>
      attach([
        problemsContext(asUri(uri), Array.isArray(problems) ? (problems as vscode.Diagnostic[]) : undefined),
      ]),
    addTerminalSelection: async () => attach([await terminalContext()]),
  };

  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`reyn.${name}`, async (...args: unknown[]) => {
      try {
        await command(...args);
      } catch (error) {
        showError(error);
      }
    }),
  );
}
