import { config } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Attention } from './editor/attention';
import { registerCommands } from './editor/commands';
import { problemQuickFix } from './editor/context';
import { showError } from './editor/dialogs';
import { SCHEME } from './editor/documents';
import { LocalServer } from './editor/localServer';
import { act } from './editor/pageActions';
import { Recovery } from './editor/recovery';
import { SIDEBAR, TAB } from './editor/views';
import { Workbench } from './editor/workbench';

let shutDown: (() => Promise<unknown>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  config({ contents: vscode.l10n.bundle ?? {} });
  const log = vscode.window.createOutputChannel('Reyn', { log: true });
  const workbench: Workbench = new Workbench(context, log, (view, intent) =>
    act(workbench, recovery, view, intent),
  );
  const recovery = new Recovery(workbench);
  const { views, chats, documents } = workbench;
  const local = new LocalServer(() => {
    for (const open of chats.all) if (open.server?.started === 'local') void chats.close(open);
  });
  shutDown = () => Promise.all([workbench.dispose(), local.dispose()]);

  context.subscriptions.push(
    log,
    new Attention(workbench),
    ...registerCommands(workbench, local, log),
    vscode.window.registerWebviewViewProvider(SIDEBAR, views),
    vscode.window.registerWebviewPanelSerializer(TAB, {
      deserializeWebviewPanel: (panel, state) => workbench.restore(views.addTab(panel), state ?? {}),
    }),
    vscode.workspace.registerFileSystemProvider(SCHEME, documents, {
      isReadonly: true,
      isCaseSensitive: true,
    }),
    vscode.languages.registerCodeActionsProvider('*', problemQuickFix, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.window.onDidChangeWindowState(() => chats.all.forEach(({ chat }) => chat.connection.wake?.())),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('reyn')) workbench.applySettings();
    }),
  );
  const startsOnDemo = process.env.REYN_VSCODE_DEMO === '1';
  void workbench.restore(views.sidebar).then(() => {
    if (startsOnDemo && !views.sidebar.open) void vscode.commands.executeCommand('reyn.demo');
  }, showError);
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}
