import { t } from '@vscode/l10n';
import { stateCommand } from '../agui/commands';
import type { ChatContext, Connection, SlashCommand } from '../chat/connection';
import { isObject } from '../json';
import { ReynDecoder } from '../reyn/decoder';
import { AguiPlayer } from './aguiPlayer';
import type { Entry } from './read';

/** A saved stream of either protocol, shown read-only. */
export class RecordingConnection implements Connection {
  readonly commands: readonly SlashCommand[];
  readonly imageAdvice = t('This is a recording.');
  #state: unknown;

  constructor(
    private readonly context: ChatContext,
    private readonly entries: readonly Entry[],
  ) {
    this.commands = [stateCommand(context, () => this.#state)];
  }

  open(): void {
    const { conversation } = this.context;
    if (conversation.status.link === 'connected') return;
    const entries = busiestConnection(this.entries);
    if (entries.some((entry) => entry.type === 'event' && '_reyn' in entry.event)) this.#playReyn(entries);
    else this.#state = new AguiPlayer(conversation).play(entries);

    const turn = conversation.tree.lastTurn?.row;
    if (turn?.state === 'running')
      conversation.apply({ type: 'end', id: turn.id, state: 'truncated', unfinished: 'unknown' });
    for (const { id, question } of [...conversation.prompts.values()]) {
      conversation.apply({ type: 'promptGone', id });
      conversation.apply({
        type: 'row',
        row: { id: `open:${id}`, kind: 'answer', text: question, state: 'unknown' },
        parent: turn?.id,
      });
    }
    const unreadable = this.entries.flatMap((entry) => (entry.type === 'unreadable' ? entry.place : []));
    if (unreadable.length > 0)
      conversation.note(
        'warning',
        t('Skipped entries that are not events: {0}', unreadable.slice(0, 20).join(', ')),
      );
    conversation.setStatus({
      link: 'connected',
      busy: false,
      waitingOn: undefined,
      readOnly: { reason: t('This is a recording.') },
    });
  }

  send = this.#refuse;
  cancelQueued = this.#refuse;
  answer = this.#refuse;
  stop = this.#refuse;

  dispose(): void {
    // It holds nothing open.
  }

  #refuse(): never {
    throw new Error(t('This is a recording.'));
  }

  #playReyn(entries: readonly Entry[]): void {
    const decoder = new ReynDecoder(this.context);
    for (const entry of entries) {
      if (entry.type === 'event' && isObject(entry.event._reyn))
        decoder.decode(entry.event._reyn, entry.event);
    }
    this.#state = decoder.state;
  }
}

/** A recording of several clients shows as the one that saw the most. */
function busiestConnection(entries: readonly Entry[]): Entry[] {
  const counts = new Map<unknown, number>();
  for (const { type, connection } of entries)
    if (type === 'event') counts.set(connection, (counts.get(connection) ?? 0) + 1);
  const [busiest] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return entries.filter(({ connection }) => connection === busiest);
}
