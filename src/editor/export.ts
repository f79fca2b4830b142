import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Chat } from '../chat/chat';
import { exportJson, exportMarkdown } from '../conversation/export';
import { pick } from './dialogs';

/** Opens the whole conversation as an unsaved document, for the user to save where they like. */
export async function exportConversation(chat: Chat): Promise<void> {
  const language = await pick(t('Export the conversation'), [
    { label: 'Markdown', value: 'markdown' },
    { label: 'JSON', value: 'json' },
  ]);
  if (!language) return;
  await chat.loadAllHistory();
  const content = (language === 'json' ? exportJson : exportMarkdown)(chat.conversation);
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language, content }));
}
