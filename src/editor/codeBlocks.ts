import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { plain } from '../conversation/text';

const LANGUAGE_IDS = new Map(
  Object.entries({
    js: 'javascript',
    jsx: 'javascriptreact',
    ts: 'typescript',
    tsx: 'typescriptreact',
    py: 'python',
    rs: 'rust',
    rb: 'ruby',
    cs: 'csharp',
    sh: 'shellscript',
    bash: 'shellscript',
    shell: 'shellscript',
    yml: 'yaml',
    md: 'markdown',
  }),
);

export async function insertAtCursor(code: string): Promise<void> {
  const editor =
    vscode.window.activeTextEditor ??
    vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn !== undefined);
  const inserted = await editor?.edit((edit) =>
    editor.selections.forEach((selection) => edit.replace(selection, plain(code))),
  );
  if (!inserted) throw new Error(t('Open a file and place the cursor first.'));
}

export async function openInNewFile(code: string, name: string): Promise<void> {
  const id = LANGUAGE_IDS.get(name) ?? name;
  const language = (await vscode.languages.getLanguages()).includes(id) ? id : undefined;
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language, content: plain(code) }),
  );
}

/** A line break would run what precedes it, so several lines go to the clipboard. Returns what to tell the user. */
export async function putInTerminal(code: string): Promise<string | undefined> {
  const text = plain(code).trim();
  const line = text.replaceAll('\\\n', '').replaceAll('\t', ' ');
  const terminal = vscode.window.activeTerminal ?? vscode.window.createTerminal();
  terminal.show();
  if (!line.includes('\n')) return void terminal.sendText(line, false);
  await vscode.env.clipboard.writeText(text);
  return t(
    'Typing several lines would run them, so they are on the clipboard. Paste them into the terminal.',
  );
}
