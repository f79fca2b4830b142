import { t } from '@vscode/l10n';
import { copiedText } from '../conversation/rowText';
import { oneLine } from '../conversation/text';
import type { ChatContext, Connection, SlashCommand } from './connection';
import { findCommand } from './slash';

/** The commands that every protocol has. */
export function commonCommands(context: ChatContext, connection: Connection): SlashCommand[] {
  const { conversation, dialogs } = context;
  const all = (): SlashCommand[] => [...commands, ...connection.commands].filter(({ hidden }) => !hidden);
  const commands: SlashCommand[] = [
    {
      name: 'help',
      usage: '[command]',
      summary: t('List commands and keys'),
      offline: true,
      completions: () => all().map(({ name }) => name),
      run(args) {
        const command = findCommand(all(), args.replace(/^\//, ''));
        if (args && !command) throw new Error(t('There is no command /{0}.', args));
        conversation.note(
          'info',
          command ? describe(command) : `${all().map(describe).sort().join('\n')}\n\n${keys()}`,
        );
      },
    },
    {
      name: 'copy',
      usage: '[N|list]',
      summary: t('Copy a reply; 1 is the newest'),
      offline: true,
      completions: () => ['list'],
      run: (args) => copyReply(context, connection, args),
    },
    { name: 'cancel', summary: t('Stop the running turn'), run: () => connection.stop() },
    {
      name: 'export',
      summary: t('Export the conversation'),
      offline: true,
      run: () => dialogs.exportConversation(),
    },
    {
      name: 'quit',
      aliases: ['exit'],
      summary: t('Disconnect; the server keeps running'),
      offline: true,
      run: () => dialogs.disconnect(),
    },
  ];
  return commands;
}

const describe = ({ name, usage, summary }: SlashCommand): string =>
  `/${name}${usage ? ` ${usage}` : ''} — ${summary}`;

const keys = (): string =>
  [
    t(
      'In the composer: Enter sends, Shift+Enter adds a line, Up recalls earlier input, Shift+Tab reaches the conversation.',
    ),
    t(
      'In the conversation: arrows, Home, End, PageUp and PageDown move; Space folds; Enter copies; R rewinds; Esc returns.',
    ),
    t('Anywhere in the panel: Ctrl+F (Cmd+F) finds.'),
  ].join('\n');

/** Fetches older pages until `enough` holds or the server has no more. */
export async function loadHistory(
  { conversation }: ChatContext,
  connection: Connection,
  enough = (): boolean => false,
): Promise<void> {
  while (conversation.status.hasOlder && connection.loadOlder && !enough()) await connection.loadOlder();
}

async function copyReply(context: ChatContext, connection: Connection, args: string): Promise<void> {
  const listing = args.toLowerCase() === 'list';
  const number = args ? Number(args.normalize('NFKC')) : 1;
  if (!listing && !(Number.isInteger(number) && number > 0))
    throw new Error(t('Use /copy, /copy N or /copy list.'));
  const replies = (): string[] =>
    context.conversation.tree.root
      .descendants()
      .flatMap((node) =>
        node.row.kind === 'reply' && node.row.text ? copiedText(node, context.conversation.mask) : [],
      )
      .reverse();
  await loadHistory(context, connection, () => !listing && replies().length >= number);

  const texts = replies();
  if (texts.length < (listing ? 1 : number))
    throw new Error(t('There is no such reply; the conversation has {0}.', texts.length));
  const text = listing
    ? await context.dialogs.pick(
        t('Copy a reply'),
        texts.map((value, index) => ({ label: `${index + 1}  ${oneLine(value)}`, value })),
      )
    : texts[number - 1];
  if (text === undefined) return;
  await context.dialogs.copy(text);
  context.tell(t('Copied.'));
}
