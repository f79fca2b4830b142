import * as vscode from 'vscode';
import type { PickItem } from '../chat/connection';
import { errorText, plain } from '../conversation/text';
import { safeLabel, safeMessage } from './safeText';

export async function pick<T>(title: string, items: readonly PickItem<T>[]): Promise<T | undefined> {
  const safe = items.map(({ label, description, value }) => ({
    label: safeLabel(label),
    description: description && safeLabel(description),
    value,
  }));
  return (await vscode.window.showQuickPick(safe, { title: safeMessage(title), matchOnDescription: true }))
    ?.value;
}

export async function ask(title: string, value?: string): Promise<string | undefined> {
  return vscode.window.showInputBox({ title: safeMessage(title), value, ignoreFocusOut: true });
}

export async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (
    (await vscode.window.showWarningMessage(
      safeMessage(question),
      { modal: true, detail: plain(detail) },
      action,
    )) === action
  );
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(safeMessage(errorText(error)));
}
