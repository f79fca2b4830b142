import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { SlashCommand } from '../chat/connection';
import { ask } from './dialogs';

/** Asks for a command line: a listed command, or whatever is typed. */
export async function pickSlashLine(commands: readonly SlashCommand[]): Promise<string | undefined> {
  const items = commands
    .filter(({ hidden }) => !hidden)
    .map(({ name, usage, summary }) => ({ label: `/${name}`, description: usage, detail: summary }));
  const picker = vscode.window.createQuickPick();
  picker.title = t('Run a slash command');
  picker.placeholder = t('Pick a command, or type one with its arguments');
  picker.items = items.sort((a, b) => a.label.localeCompare(b.label));
  const chosen = await new Promise<vscode.QuickPickItem | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const typed = picker.value.trim();
      const [item] = picker.selectedItems;
      resolve(item && !/\s/.test(typed) ? item : { label: typed });
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => void picker.dispose());
  const needsArguments = chosen?.description !== undefined && !chosen.description.startsWith('[');
  if (!needsArguments) return chosen?.label;
  const args = await ask(`${chosen.label} ${chosen.description}`);
  return args === undefined ? undefined : `${chosen.label} ${args}`;
}
