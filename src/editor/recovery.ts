import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Problem } from '../conversation/status';
import { secretsOf } from '../net/credential';
import { httpClient } from '../net/http';
import { listAgents } from '../reyn/discovery';
import { approveCertificate } from './certificates';
import type { OpenChat } from './chats';
import { ask, pick, showError } from './dialogs';
import { safeMessage } from './safeText';
import { savedServers, saveServer, serverId, type Server } from './servers';
import type { Workbench } from './workbench';

/** After this long, the person may have gone on to type somewhere. */
const ASKED_FOR = 5_000;

/** Asks the user for what a failed connection needs: a token, an agent, or trust in a certificate. */
export class Recovery {
  readonly #handled = new WeakSet<Problem>();
  readonly #asking = new Set<string>();

  constructor(private readonly workbench: Workbench) {
    workbench.chats.onDidChange((open) => void this.#notice(open).catch(showError));
  }

  /** `wantsToken` asks for one whatever the problem is. */
  async retry(open: OpenChat, wantsToken = false): Promise<void> {
    const { server } = open;
    if (!server || this.#asking.has(server.url)) return;
    this.#asking.add(server.url);
    const mended = await this.#mend(open, server, wantsToken).finally(() => this.#asking.delete(server.url));
    if (!mended) return;
    const [view] = this.workbench.views.showing(open.key);
    if (view) await this.workbench.connect(view, mended);
    // A new token or certificate serves the server's other agents too.
    for (const other of this.workbench.chats.all) {
      const waits =
        other.chat.conversation.status.link === 'failed' &&
        other.server?.url === server.url &&
        !(view && other === open);
      if (waits && other.server) await this.workbench.chats.open({ ...mended, agent: other.server.agent });
    }
  }

  /** A dialog takes the keyboard, so one opens by itself only as the next step of connecting. Otherwise a banner offers it. */
  async #notice(open: OpenChat): Promise<void> {
    const { link, problem } = open.chat.conversation.status;
    const isNew = problem !== undefined && !this.#handled.has(problem);
    const isAsked = Date.now() - (open.askedAt ?? -Infinity) < ASKED_FOR;
    if (link === 'connected' || isNew) open.askedAt = undefined;
    if (link !== 'failed' || !isNew) return;
    this.#handled.add(problem);
    const hasDialog = problem.kind === 'token' || problem.kind === 'certificate' || problem.kind === 'agent';
    if (isAsked) return hasDialog ? this.retry(open) : undefined;
    if (this.workbench.views.showing(open.key).some(({ visible }) => visible)) return;
    const message = safeMessage(open.chat.conversation.mask.text(problem.message));
    if (!(await vscode.window.showWarningMessage(message, t('Fix…')))) return;
    await (hasDialog ? this.retry(open) : this.workbench.reveal(open));
  }

  async #mend(
    { chat, endpoint }: OpenChat,
    server: Server,
    wantsToken: boolean,
  ): Promise<Server | undefined> {
    const { problem } = chat.conversation.status;
    const { credentials } = this.workbench;
    const saved = (): Server | undefined =>
      savedServers().find((each) => serverId(each) === serverId(server) && each.name === server.name);
    if (wantsToken || problem?.kind === 'token') {
      // Another window may have stored a newer one already.
      const stored = (await credentials.get(server)).access;
      if (stored && !server.started && secretsOf(stored).join() !== secretsOf(endpoint.access).join())
        return server;
      const access = await credentials.ask(server, endpoint.access);
      return access && (server.started ? { ...server, access } : server);
    }
    if (problem?.fingerprint) {
      if (!(await approveCertificate(server.url, problem.fingerprint, server.fingerprint))) return undefined;
      await saveServer({ ...(saved() ?? server), fingerprint: problem.fingerprint });
      return { ...server, fingerprint: problem.fingerprint };
    }
    if (problem?.kind === 'agent' && chat.connection.chooseAgent)
      return (await chat.connection.chooseAgent()) ? server : undefined;
    if (problem?.kind === 'agent') {
      const agents = await listAgents(httpClient(endpoint));
      const agent =
        agents.length > 0
          ? await pick(
              problem.message,
              agents.map((name) => ({ label: name, value: name })),
            )
          : (await ask(problem.message))?.trim();
      const entry = saved();
      if (agent && entry?.agent === server.agent) await saveServer({ ...entry, agent });
      return agent ? { ...server, agent } : undefined;
    }
    return server;
  }
}
