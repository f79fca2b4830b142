import { t } from '@vscode/l10n';
import type { ChatContext, PickItem } from '../chat/connection';
import { splitWord } from '../chat/slash';
import { errorText, oneLine } from '../conversation/text';
import { asList, asObject, asText, isObject, type JsonObject } from '../json';
import type { Server } from './server';

const LIST_TIMEOUT = 30_000;
/** Later servers describe the checkpoints in a STATE delta that can follow the list. */
const STATE_LAG = 150;

/** `/rewind`: lists checkpoints, says what a rewind affects, and asks first. */
export class Rewind {
  #askedAt = -Infinity;

  constructor(
    private readonly context: ChatContext,
    private readonly server: Server,
    private readonly state: () => JsonObject,
  ) {}

  async run(args: string): Promise<void> {
    if (!args) {
      this.#askedAt = Date.now();
      return this.server.run('rewind', '');
    }
    const [seq, scope] = splitWord(args.normalize('NFKC'));
    if (!/^\d+$/.test(seq)) throw new Error(t('Use /rewind, or /rewind with a checkpoint number.'));
    const onlyThisSession = scope !== 'global' && isObject(this.#request().default_scope);
    const effect = onlyThisSession
      ? t('This session returns to that point, and the model no longer sees later turns.')
      : t('Every agent on this server may return to that point, and the model no longer sees later turns.');
    // The server does not say which checkpoint an agent was created at.
    const atRisk = onlyThisSession
      ? []
      : (this.context.conversation.status.agents ?? []).filter((name) => name !== 'default');
    const loss = t(
      'Any agent that was created after that point is deleted, with its history. That may be: {0}.',
      atRisk.join(', '),
    );
    const detail = [effect, ...(atRisk.length > 0 ? [loss] : []), t('Files stay as they are.')].join('\n\n');
    if (!(await this.context.dialogs.confirm(t('Rewind to checkpoint {0}?', seq), detail, t('Rewind'))))
      return;
    await this.server.run('rewind', `${seq} ${scope}`.trim());
    this.context.conversation.note(
      'warning',
      t('After a rewind, the history shown may still list turns that were undone.'),
    );
  }

  /** The list reaches every connection; only the one that asked opens a picker. */
  onList(text: string): void {
    if (Date.now() - this.#askedAt > LIST_TIMEOUT) return;
    this.#askedAt = -Infinity;
    setTimeout(
      () => void this.#pick(text).catch((error: unknown) => this.context.tell(errorText(error))),
      STATE_LAG,
    );
  }

  async #pick(text: string): Promise<void> {
    const request = this.#request();
    const abandoned = new Set(
      asList(request.branches)
        .map(asObject)
        .flatMap((branch) => (branch.is_active === false ? [branch.branch_id] : [])),
    );
    const described = new Map<string, string>();
    for (const [, seq = '', kind = ''] of text.matchAll(/^\s*seq (\d+)(?: · )?(.*)$/gm))
      described.set(seq, kind);
    for (const point of asList(request.points).map(asObject)) {
      const facts = [
        point.anchor,
        point.kind,
        point.ts,
        abandoned.has(point.branch_id) ? t('abandoned branch') : '',
      ];
      described.set(
        asText(point.seq),
        facts
          .map((fact) => asText(fact))
          .filter(Boolean)
          .join(' · '),
      );
    }
    const items: PickItem<string>[] = [...described]
      .sort(([a], [b]) => Number(b) - Number(a))
      .map(([seq, description]) => ({ label: `seq ${seq}`, description: oneLine(description), value: seq }));
    if (items.length === 0) return this.context.conversation.note('info', text);
    const seq = await this.context.dialogs.pick(t('Rewind to a checkpoint'), items);
    if (seq !== undefined) await this.run(seq);
  }

  #request(): JsonObject {
    return asObject(this.state().pending_command_ui_request);
  }
}
