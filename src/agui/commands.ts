import { t } from '@vscode/l10n';
import type { ChatContext, SlashCommand } from '../chat/connection';
import { oneLine } from '../conversation/text';
import { writeJson } from '../json';
import type { OpenThread } from './openThread';
import { TITLE_LENGTH } from './store';

/** Thread commands. `show` changes thread, and throws while that cannot be done. */
export function threadCommands(
  context: ChatContext,
  current: OpenThread,
  show: (file: string | undefined) => Promise<void>,
): SlashCommand[] {
  const { dialogs } = context;

  async function pick(): Promise<void> {
    await current.saved;
    const items = (await current.store.list()).map(({ file, title, savedAt }) => ({
      label: title || t('New thread'),
      description: file === current.file ? t('current') : new Date(savedAt).toLocaleString(),
      value: file,
    }));
    const file = await dialogs.pick(t('Open a thread'), [{ label: t('New thread'), value: '' }, ...items]);
    if (file !== undefined && file !== current.file) await show(file || undefined);
  }

  /** Waits for a dialog about the open thread, which must still be open afterwards. */
  async function aboutThread<T>(dialog: (title: string) => T | Promise<T>): Promise<T> {
    const { thread } = current;
    const reply = await dialog(context.conversation.mask.prose(thread.data.title));
    await current.saved;
    if (reply && current.thread !== thread)
      throw new Error(t('The thread has changed, so nothing was done.'));
    return reply;
  }

  async function rename(args: string): Promise<void> {
    const typed = await aboutThread((title) => args || dialogs.ask(t('Name of this thread'), title));
    const title = oneLine(typed ?? '', TITLE_LENGTH);
    if (!title) return;
    const { readOnly } = context.conversation.status;
    if (readOnly) throw new Error(readOnly.reason);
    current.thread.data.title = title;
    context.conversation.setStatus({ thread: title });
    await current.save();
  }

  async function remove(): Promise<void> {
    const agreed = await aboutThread((title) =>
      dialogs.confirm(
        t('Delete the thread "{0}"?', title || t('New thread')),
        t('Its messages and state are removed from this machine.'),
        t('Delete'),
      ),
    );
    if (!agreed) return;
    const { file } = current;
    await show(undefined);
    if (file) await current.store.remove(file);
  }

  return [
    {
      name: 'new',
      aliases: ['clear'],
      summary: t('Start a new thread'),
      offline: true,
      run: () => show(undefined),
    },
    { name: 'threads', summary: t('Open a stored thread'), offline: true, run: pick },
    { name: 'rename', usage: '[name]', summary: t('Rename this thread'), offline: true, run: rename },
    { name: 'delete', summary: t('Delete this thread'), offline: true, run: remove },
    stateCommand(context, () => current.thread.data.state),
  ];
}

export const stateCommand = ({ dialogs, conversation }: ChatContext, state: () => unknown): SlashCommand => ({
  name: 'state',
  summary: t("Inspect the agent's state"),
  offline: true,
  run: () => dialogs.show('state.json', writeJson(conversation.mask.value(state()), 2)),
});
