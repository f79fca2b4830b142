import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { linkLabel } from '../conversation/labels';
import type { Prompt } from '../conversation/prompts';
import { maskedStatus } from '../conversation/status';
import { revealed } from '../conversation/text';
import type { OpenChat } from './chats';
import { safeLabel, safeMessage } from './safeText';
import type { Workbench } from './workbench';

/** What shows outside the panel: the status bar, the view's badge, notifications and `when` keys. */
export class Attention {
  readonly #item = vscode.window.createStatusBarItem('reyn.status', vscode.StatusBarAlignment.Right, 50);
  readonly #noticed = new WeakMap<OpenChat, Set<string>>();
  readonly #keys = new Map<string, boolean>();
  #shown = '';

  constructor(private readonly workbench: Workbench) {
    this.#item.name = 'Reyn';
    workbench.views.onDidChange(() => this.#update());
    workbench.chats.onDidChange((open) => {
      this.#notify(open);
      this.#update();
    });
  }

  dispose(): void {
    this.#item.dispose();
  }

  #notify(open: OpenChat): void {
    const before = this.#noticed.get(open);
    const prompts = [...open.chat.conversation.prompts.values()].filter(({ waiting }) => !waiting);
    this.#noticed.set(open, new Set(prompts.map(({ id }) => id)));
    const prompt = prompts.find(({ id }) => !before?.has(id));
    if (prompt && !this.workbench.views.showing(open.key).some(({ visible }) => visible))
      void this.#offer(open, prompt);
  }

  /** A notification outlives its prompt, so it carries no answer buttons. */
  async #offer(open: OpenChat, prompt: Prompt): Promise<void> {
    const who = open.chat.conversation.status.agent ?? open.title;
    const shown = await vscode.window.showInformationMessage(
      safeMessage(
        t(
          '{0} is waiting for your answer: {1}',
          who,
          revealed(open.chat.conversation.mask.text(prompt.question)),
        ),
      ),
      t('Show'),
    );
    if (shown && this.workbench.chats.get(open.key) === open) await this.workbench.reveal(open);
  }

  #update(): void {
    const { chats, views } = this.workbench;
    const { open } = views.active;
    const status = open && maskedStatus(open.chat.conversation.status, open.chat.conversation.mask);
    const waiting = chats.all.reduce((sum, { chat }) => sum + chat.conversation.prompts.size, 0);
    const waitingText = t('{0} waiting for an answer', waiting);
    const connected = status?.link === 'connected';
    this.#setKeys({
      hasChat: open !== undefined,
      connected,
      busy: status?.busy === true,
      hasPrompt: waiting > 0,
      canSeize: connected && open?.chat.connection.seize !== undefined,
      hasThreads: open?.chat.commands.some(({ name }) => name === 'threads') === true,
    });

    const { surface } = views.sidebar;
    if (surface && 'show' in surface && (surface.badge?.value ?? 0) !== waiting) {
      // Clearing the badge leaves the old number on some versions; a zero hides it.
      surface.badge = { value: waiting, tooltip: waitingText };
    }
    if (!open || !status) return this.#item.hide();
    const isTrouble =
      status.halted !== undefined || status.link === 'failed' || status.link === 'reconnecting';
    const [icon, words] =
      waiting > 0 && !isTrouble
        ? ['bell-dot', waitingText]
        : status.halted
          ? ['error', t('Halted')]
          : !connected
            ? ['debug-disconnect', linkLabel(status.link)]
            : status.busy
              ? ['loading~spin', t('Working')]
              : ['comment-discussion', linkLabel(status.link)];
    const text = `$(${icon}) Reyn: ${safeLabel(words)}`;
    const tooltip = [open.title, status.agent, status.problem?.message, status.halted]
      .flatMap((line) => (line ? safeLabel(line) : []))
      .join('\n');
    if (text + tooltip === this.#shown) return this.#item.show();
    this.#shown = text + tooltip;
    const colour = isTrouble
      ? 'statusBarItem.errorBackground'
      : waiting > 0
        ? 'statusBarItem.warningBackground'
        : undefined;
    Object.assign(this.#item, {
      text,
      tooltip,
      command: 'reyn.focus',
      backgroundColor: colour && new vscode.ThemeColor(colour),
    });
    this.#item.show();
  }

  #setKeys(keys: Record<string, boolean>): void {
    for (const [name, value] of Object.entries(keys)) {
      if (this.#keys.get(name) === value) continue;
      this.#keys.set(name, value);
      void vscode.commands.executeCommand('setContext', `reyn.${name}`, value);
    }
  }
}
