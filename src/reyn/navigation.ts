import { t } from '@vscode/l10n';
import type { ChatContext, SlashCommand } from '../chat/connection';
import { splitWord } from '../chat/slash';
import { asList, asObject, asStrings } from '../json';
import type { Server } from './server';

/** The commands that choose an agent, a session or a model. */
export function navigationCommands(context: ChatContext, server: Server): SlashCommand[] {
  const { conversation, dialogs } = context;
  const pickName = (
    title: string,
    names: readonly string[],
    current: string | undefined,
  ): Promise<string | undefined> =>
    dialogs.pick(
      title,
      names.map((name) => ({
        label: name,
        description: name === current ? t('current') : activityOf(name),
        value: name,
      })),
    );
  const activityOf = (agent: string): string | undefined => {
    const other = conversation.status.others?.find((each) => each.agent === agent);
    return other && (other.waiting ? t('waiting for an answer') : t('working'));
  };

  async function attach(args: string): Promise<void> {
    const { agents = [], agent } = conversation.status;
    const name = args || (await pickName(t('Talk to an agent'), agents, agent));
    if (name) await dialogs.switchAgent(name);
  }

  async function agent(args: string): Promise<void> {
    const [verb, rest] = splitWord(args);
    if (verb !== 'new') return server.run('agent', args);
    const line = rest || (await dialogs.ask(t('Name of the new agent')))?.trim();
    if (!line) return;
    const [name] = splitWord(line);
    await server.run('agent', `new ${line}`);
    // The server creates the agent but cannot move us there; STATE tells when it exists.
    for (let tries = 0; tries < 20 && !conversation.status.agents?.includes(name); tries++) {
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    if (conversation.status.agents?.includes(name)) await dialogs.switchAgent(name);
  }

  async function session(args: string): Promise<void> {
    const [verb, rest] = splitWord(args);
    if (verb === 'new') {
      // The server opens a session only for an agent that somebody has attached.
      await server.request({ type: 'attach_request', agent_name: conversation.status.agent ?? '' });
      return server.run('session', args);
    }
    if (verb && verb !== 'list' && verb !== 'switch')
      throw new Error(t('Use /session list, /session new or /session switch.'));
    const target = rest || (await pickSession());
    if (!target || target === conversation.status.session) return;
    const detail = t(
      'Every client of this agent moves too. Sessions other than main are read-only, because the server sends all input to main.',
    );
    const returning = target === 'main';
    if (!returning && !(await dialogs.confirm(t('Switch to session {0}?', target), detail, t('Switch'))))
      return;
    const { switched } = await server.request({ type: 'session_switch_request', session_id: target });
    if (switched !== true) throw new Error(t('The server did not switch to session {0}.', target));
  }

  async function pickSession(): Promise<string | undefined> {
    const { sessions } = await server.request({ type: 'session_list_request' });
    const names = asStrings(asList(sessions).map((entry) => asObject(entry).sid));
    if (names.length === 0) throw new Error(t('The server lists no sessions.'));
    return pickName(t('Show a session'), names, conversation.status.session);
  }

  async function pickModel(): Promise<void> {
    const { models = [], model } = conversation.status;
    if (models.length === 0) return server.run('model', '');
    const name = await pickName(t('Use a model class'), models, model);
    if (name) await server.run('model', name);
  }

  async function model(args: string): Promise<void> {
    await server.run('model', args);
    if (!args && conversation.status.models?.length) await pickModel();
  }

  return [
    {
      name: 'attach',
      usage: '[agent]',
      summary: t('Talk to another agent'),
      offline: true,
      completions: () => conversation.status.agents ?? [],
      run: attach,
    },
    {
      name: 'agent',
      usage: 'new NAME [dir] | edit role TEXT',
      summary: t('Create an agent, or edit this one'),
      completions: () => ['new ', 'edit role '],
      run: agent,
    },
    {
      name: 'session',
      usage: 'list | new | switch ID',
      summary: t('List, open or show sessions'),
      completions: () => ['list', 'new', ...(conversation.status.sessions ?? []).map((id) => `switch ${id}`)],
      run: session,
    },
    {
      name: 'model',
      usage: '[class]',
      summary: t('Show or change the model class'),
      completions: () => conversation.status.models ?? [],
      run: model,
    },
    { name: 'pick-model', summary: '', hidden: true, run: pickModel },
  ];
}
