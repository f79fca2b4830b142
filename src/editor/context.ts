import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { MAX_ATTACHMENT_LENGTH, textAttachment, tooLarge, type Attachment } from '../chat/attachments';

type Context = Omit<Attachment, 'id'>;

const pathOf = (uri: vscode.Uri): string => vscode.workspace.asRelativePath(uri);

function linesOf(document: vscode.TextDocument, range: vscode.Range): Context {
  const { start, end } = range;
  // A selection that ends at the start of a line has none of that line.
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return textAttachment(
    `${pathOf(document.uri)}:${start.line + 1}-${last}`,
    document.getText(range),
    document.languageId,
  );
}

export function selectionContext(): Context[] {
  const editor = vscode.window.activeTextEditor;
  const selections = editor?.selections.filter(({ isEmpty }) => !isEmpty) ?? [];
  if (!editor || selections.length === 0) throw new Error(t('Select some text in an editor first.'));
  return selections.map((selection) => linesOf(editor.document, selection));
}

export async function fileContext(uri = vscode.window.activeTextEditor?.document.uri): Promise<Context> {
  if (!uri) throw new Error(t('Open a file first.'));
  if (uri.scheme !== 'untitled' && (await vscode.workspace.fs.stat(uri)).size > 4 * MAX_ATTACHMENT_LENGTH)
    throw tooLarge(pathOf(uri));
  const document = await vscode.workspace.openTextDocument(uri);
  return linesOf(document, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)));
}

/** The given problems, or else those of the active file, or else those of the workspace. */
export function problemsContext(uri?: vscode.Uri, given?: readonly vscode.Diagnostic[]): Context {
  const all = vscode.languages.getDiagnostics().filter(([, diagnostics]) => diagnostics.length > 0);
  const active = all.filter(
    ([each]) => each.toString() === vscode.window.activeTextEditor?.document.uri.toString(),
  );
  const files = uri && given ? [[uri, given] as const] : active.length > 0 ? active : all;
  const lines = files.flatMap(([file, diagnostics]) =>
    diagnostics.map(({ range, severity, message, source }) => {
      const kind = vscode.DiagnosticSeverity[severity].toLowerCase();
      return `${pathOf(file)}:${range.start.line + 1}:${range.start.character + 1} ${kind}: ${message}${source ? ` (${source})` : ''}`;
    }),
  );
  if (lines.length === 0) throw new Error(t('There are no problems to add.'));
  return textAttachment(t('Problems ({0})', lines.length), lines.join('\n'), 'text');
}

/** The stable API reaches a terminal's selection only through the clipboard, which is put back. */
export async function terminalContext(): Promise<Context> {
  const { clipboard } = vscode.env;
  const kept = await clipboard.readText();
  await clipboard.writeText('');
  try {
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    const selected = await clipboard.readText();
    if (!selected) throw new Error(t('Select some text in a terminal first.'));
    return textAttachment(t('Terminal selection'), selected, 'text');
  } finally {
    await clipboard.writeText(kept);
  }
}

export const problemQuickFix: vscode.CodeActionProvider = {
  provideCodeActions(document, _range, { diagnostics }) {
    if (diagnostics.length === 0) return [];
    const action = new vscode.CodeAction(t('Add to Reyn chat'), vscode.CodeActionKind.QuickFix);
    action.command = {
      command: 'reyn.addProblems',
      title: action.title,
      arguments: [document.uri, diagnostics],
    };
    return [action];
  },
};
