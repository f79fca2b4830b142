import { t } from '@vscode/l10n';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { startReyn, type ReynProcess } from '../reyn/process';
import type { Server } from './servers';

const REYN_HOME = 'https://github.com/tya5/reyn';

/** The `reyn web` that this window started, if any. */
export class LocalServer {
  #output: vscode.OutputChannel | undefined;
  #process: ReynProcess | undefined;
  #server: Promise<Server | undefined> | undefined;

  constructor(private readonly onExit: () => void) {}

  async start(): Promise<Server | undefined> {
    try {
      return await (this.#server ??= this.#start());
    } finally {
      if (!this.#process) this.#server = undefined;
    }
  }

  async stop(): Promise<void> {
    await this.#process?.stop();
  }

  async dispose(): Promise<void> {
    await this.stop();
    this.#output?.dispose();
  }

  async #start(): Promise<Server | undefined> {
    if (!vscode.workspace.isTrusted)
      throw new Error(t("Trust this workspace first: Reyn runs the hooks in the workspace's configuration."));
    const folders = vscode.workspace.workspaceFolders ?? [];
    if (folders.length === 0) throw new Error(t('Open a folder first; the server works in it.'));
    const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
    if (!folder) return undefined;

    const setting = vscode.workspace.getConfiguration('reyn').get('executable', 'reyn');
    const executable =
      setting
        .trim()
        .replace(/^"(.*)"$/, '$1')
        .replace(/^~(?=[\\/])/, homedir()) || 'reyn';
    const output = (this.#output ??= vscode.window.createOutputChannel(t('Reyn Server')));
    const running = await startReyn(executable, folder.uri.fsPath, (line) => output.appendLine(line)).catch(
      (error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
        void offerInstall(executable);
      },
    );
    if (!running) return undefined;

    this.#setProcess(running);
    void running.exited.then(() => {
      output.appendLine(t('The server has stopped.'));
      this.#setProcess(undefined);
      this.#server = undefined;
      this.onExit();
    });
    output.show(true);
    const credential = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: t('Starting reyn web…') },
      () => running.ready,
    );
    return {
      name: t('Local server'),
      url: running.url,
      protocol: 'reyn',
      agent: 'default',
      started: 'local',
      access: { credential },
    };
  }

  #setProcess(running: ReynProcess | undefined): void {
    this.#process = running;
    void vscode.commands.executeCommand('setContext', 'reyn.localServer', running !== undefined);
  }
}

async function offerInstall(executable: string): Promise<void> {
  const [get, set] = [t('Get Reyn'), t('Set the Path')];
  const chosen = await vscode.window.showErrorMessage(
    t(
      '"{0}" was not found. Install Reyn from {1}, or set reyn.executable to its path.',
      executable,
      REYN_HOME,
    ),
    get,
    set,
  );
  if (chosen === get) await vscode.env.openExternal(vscode.Uri.parse(REYN_HOME));
  if (chosen === set)
    await vscode.commands.executeCommand('workbench.action.openSettings', 'reyn.executable');
}
