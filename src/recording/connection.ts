import { t } from '@vscode/l10n';
import * as v from 'valibot';
import { stateCommand } from '../agui/commands';
import { Drawing } from '../agui/drawing';
import { Message } from '../agui/events';
import { questionOf } from '../agui/interrupts';
import { Run } from '../agui/run';
import { newThread, Thread } from '../agui/thread';
import type { ChatContext, Connection, SlashCommand } from '../chat/connection';
import { asList, isObject } from '../json';
import { ReynDecoder } from '../reyn/decoder';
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
    else this.#playAgui(entries);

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
        t('Skipped entries that are not JSON: {0}', unreadable.slice(0, 20).join(', ')),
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

  #playAgui(entries: readonly Entry[]): void {
    const { conversation } = this.context;
    const thread = new Thread(newThread());
    const drawing = new Drawing(conversation);
    let run: Run | undefined;
    let finished = false;
    const endRun = (): void => {
      run?.end(false);
      run = undefined;
      for (const interrupt of thread.data.interrupts.splice(0)) {
        const { question } = questionOf(interrupt, thread).prompt;
        drawing.mark({
          row: { id: `open:${interrupt.id}`, kind: 'answer', text: question, state: 'waiting' },
        });
      }
    };
    const takeInput = (input: unknown): void => {
      if (!isObject(input)) return;
      if (thread.data.messages.length === 0) thread.data.state = input.state ?? {};
      for (const message of asList(input.messages)) {
        if (!v.is(Message, message) || thread.message(message.id)) continue;
        if (message.role === 'tool') drawing.result(message, thread.call(message.toolCallId));
        else drawing.message(thread.add(message));
      }
    };
    for (const entry of entries) {
      if (entry.type === 'unreadable') continue;
      if (entry.type === 'request' || (entry.event.type === 'RUN_STARTED' && finished)) endRun();
      if (!run) takeInput(entry.type === 'request' ? entry.body : entry.event.input);
      if (entry.type === 'request') continue;
      finished = entry.event.type === 'RUN_FINISHED' || entry.event.type === 'RUN_ERROR';
      (run ??= new Run(conversation, thread, drawing, true)).feed(entry.event);
    }
    endRun();
    this.#state = thread.data.state;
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
