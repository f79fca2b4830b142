import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Problem } from '../conversation/status';
import { httpClient } from '../net/http';
import { listAgents } from '../reyn/discovery';
import { approveCertificate } from './certificates';
import type { OpenChat } from './chats';
import { ask, pick, showError } from './dialogs';
import { safeMessage } from './safeText';
import { savedServers, saveServer, serverId, type Server } from './servers';
import type { Workbench } from './workbench';

/** Asks the user for what a failed connection needs: a token, an agent, or trust in a certificate. */
export class Recovery {
  readonly #handled = new WeakSet<Problem>();
  readonly #asking = new Set<string>();

  constructor(private readonly workbench: Workbench) {
    workbench.chats.onDidChange((open) => void this.#notice(open).catch(showError));
  }

  async retry(open: OpenChat): Promise<void> {
    const { server } = open;
    if (!server || this.#asking.has(server.url)) return;
    this.#asking.add(server.url);
    const mended = await this.#mend(open, server).finally(() => this.#asking.delete(server.url));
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

  /** A dialog takes the keyboard, so it opens unasked only while the chat is in sight. */
  async #notice(open: OpenChat): Promise<void> {
    const { link, problem } = open.chat.conversation.status;
    if (link !== 'failed' || !problem || this.#handled.has(problem)) return;
    this.#handled.add(problem);
    const inSight = this.workbench.views.showing(open.key).some(({ visible }) => visible);
    if (inSight && problem.kind === 'wrongServer') return;
    if (
      inSight ||
      (await vscode.window.showWarningMessage(
        safeMessage(open.chat.conversation.mask.text(problem.message)),
        t('Fix…'),
      ))
    )
      await this.retry(open);
  }

  async #mend({ chat, endpoint }: OpenChat, server: Server): Promise<Server | undefined> {
    const { problem } = chat.conversation.status;
    const { credentials } = this.workbench;
    const saved = (): Server | undefined =>
      savedServers().find((each) => serverId(each) === serverId(server) && each.name === server.name);
    if (problem?.kind === 'token') {
      // Another window may have stored a newer one already.
      const stored = await credentials.get(server);
      if (stored && !server.started && stored.value !== endpoint.credential?.value) return server;
      const credential = await credentials.ask(server, endpoint.credential);
      return credential && (server.started ? { ...server, credential } : server);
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
