import { randomUUID } from 'node:crypto';
import type { NoticeLevel, Row } from '../conversation/rows';
import type { Drawing } from './drawing';
import type { Mark, Thread } from './thread';

/** The marks that one run adds to its thread. Each is drawn as it is added. */
export class Marks {
  readonly own = new Set<Mark>();

  constructor(
    private readonly thread: Thread,
    private readonly drawing: Drawing,
  ) {}

  add(mark: Mark): void {
    const { marks, messages } = this.thread.data;
    mark.after = messages.at(-1)?.id;
    marks.push(mark);
    this.own.add(mark);
    this.drawing.mark(mark);
  }

  /** Returns the row's id. The transcript and the mark share the row, so a change to it is stored too. */
  row(row: Omit<Row, 'id'>, place?: Mark): string {
    const id = randomUUID();
    this.add({ ...place, row: { id, ...row } });
    return id;
  }

  notice(level: NoticeLevel, text: string, owner?: string): void {
    this.row({ kind: 'notice', level, text }, { owner });
  }

  /** This run's newest mark, unless a message has come since. */
  get last(): Mark | undefined {
    const { marks, messages } = this.thread.data;
    const last = marks.at(-1);
    return last && this.own.has(last) && last.after === messages.at(-1)?.id ? last : undefined;
  }
}
