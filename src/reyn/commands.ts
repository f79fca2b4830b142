import { t } from '@vscode/l10n';
import type { ChatContext, SlashCommand } from '../chat/connection';
import { asList, asObject, asText } from '../json';
import { navigationCommands } from './navigation';
import type { Rewind } from './rewind';
import type { Server } from './server';

/** Reyn's commands. No route lists them, so the client carries its own table. */
export function reynCommands(context: ChatContext, server: Server, rewind: Rewind): SlashCommand[] {
  const { dialogs } = context;
  const remote = (
    name: string,
    summary: string,
    usage?: string,
    completions: readonly string[] = [],
  ): SlashCommand => ({
    name,
    summary,
    usage,
    completions: () => completions,
    run: (args) => server.run(name, args),
  });

  async function clearHistory(): Promise<void> {
    const detail = t('The agent forgets this conversation, for every client. Audit logs and run state stay.');
    if (!(await dialogs.confirm(t('Clear the history?'), detail, t('Clear')))) return;
    await server.run('clear-history', 'confirm');
    server.refresh();
  }

  async function reset(): Promise<void> {
    const detail = t(
      'The server deletes all in-flight run state: snapshots and the write-ahead log. Audit logs stay.',
    );
    if (await dialogs.confirm(t('Reset the run state?'), detail, t('Reset')))
      await server.run('reset', 'confirm');
  }

  async function open(ref: string): Promise<void> {
    const { entries } = await server.request({ type: 'artifact_list_request' });
    const artifacts = asList(entries)
      .map(asObject)
      .map((entry) => {
        const path = asText(entry.path);
        return { ref: asText(entry.ref), path, name: path.split(/[\\/]/).pop() ?? path };
      });
    if (!ref && artifacts.length === 0) throw new Error(t('This agent has no artifacts yet.'));
    const artifact = ref
      ? (artifacts.find((each) => each.ref === ref) ?? { ref, name: ref })
      : await dialogs.pick(
          t('Open an artifact'),
          artifacts.map((value) => ({ label: value.name, description: value.path, value })),
        );
    if (artifact) await server.openArtifact(artifact.ref, artifact.name);
  }

  return [
    ...navigationCommands(context, server),
    { name: 'rewind', usage: '[seq]', summary: t('Return to a checkpoint'), run: (args) => rewind.run(args) },
    {
      name: 'clear-history',
      aliases: ['clear'],
      summary: t('Clear the conversation history'),
      run: clearHistory,
    },
    { name: 'reset', summary: t('Delete in-flight run state'), run: reset },
    { name: 'open', usage: '[ref]', summary: t('Open an artifact read-only'), run: open },
    remote('agents', t('List the agents')),
    remote('answer', t('Answer a prompt by the start of its id'), 'ID TEXT'),
    remote('attachment', t('Add a file on the server to the next message'), 'PATH'),
    remote('budget', t('Show or reset the budget'), '[reset]', ['reset']),
    remote('compact', t('Compact the history now')),
    remote('concept', t('Look up a term in the glossary'), '[term]'),
    remote('cost', t('Show tokens and cost')),
    remote('exec', t('Run a command on the server (also !!)'), 'COMMAND'),
    remote('exec-attach', t('Run a command and add its output to the next message (also !)'), 'COMMAND'),
    remote('hook', t('Turn a hook on or off'), 'on|off NAME', ['on ', 'off ']),
    { ...remote('image', t('Add an image on the server to the next message'), 'PATH'), aliases: ['img'] },
    remote('list', t('List running tasks and pending prompts')),
    remote('mcp', t('Try a failed MCP server again'), 'retry SERVER', ['retry ']),
    remote('memory', t('List or view memories'), 'list | view NAME', ['list', 'view ']),
    remote('pending', t('Manage stalled operations'), '[list | discard ID | claim ID]', [
      'list',
      'discard ',
      'claim ',
    ]),
    remote('plugin', t('Install or remove a plugin'), 'install builtin|local|git SOURCE | uninstall NAME', [
      'install builtin ',
      'install local ',
      'install git ',
      'uninstall ',
    ]),
    remote('reload', t('Reload the configuration')),
    remote('resident', t('Show what the server holds in memory')),
    remote('tasks', t('Show tasks')),
    remote(
      'visibility',
      t('Show or hide a tool from the model'),
      'on|off tool|mcp|category NAME',
      ['on', 'off'].flatMap((to) => ['tool', 'mcp', 'category'].map((kind) => `${to} ${kind} `)),
    ),
    { ...remote('donut', ''), hidden: true },
    { ...remote('matrix', ''), hidden: true },
  ];
}
