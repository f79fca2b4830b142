import type { Frame } from './frames';
import { mergeHistory, prependHistory } from './history';
import { Journal } from './journal';
import { Mask } from './mask';
import type { Prompt } from './prompts';
import type { Queued } from './queue';
import type { NoticeLevel } from './rows';
import type { Status } from './status';
import { RowTree } from './tree';
import { endTurn } from './turns';

/** Everything a chat shows. Frames change it in place; views read it when they next draw. */
export class Conversation {
  readonly tree = new RowTree();
  readonly journal: Journal;
  readonly prompts = new Map<string, Prompt>();
  readonly queue = new Map<string, Queued>();
  status: Status = { link: 'connecting', busy: false };
  readonly #listeners: ((frame: Frame) => void)[] = [];
  #notices = 0;

  constructor(readonly mask = new Mask()) {
    this.journal = new Journal(mask);
  }

  /** Another conversation takes this one's place, so its secret answers go, with the events that hold them. */
  forgetAnswers(): void {
    this.journal.clear();
    this.mask.forgetAnswers();
  }

  onFrame(listener: (frame: Frame) => void): void {
    this.#listeners.push(listener);
  }

  apply(frame: Frame): void {
    this.#change(frame);
    for (const listener of this.#listeners) listener(frame);
  }

  setStatus(patch: Partial<Status>): void {
    this.apply({ type: 'status', patch });
  }

  changePrompt(id: string, patch: Partial<Prompt>): void {
    const prompt = this.prompts.get(id);
    if (prompt) this.apply({ type: 'prompt', prompt: { ...prompt, ...patch } });
  }

  changeQueued(id: string, patch: Partial<Queued>): void {
    const item = this.queue.get(id);
    if (item) this.apply({ type: 'queued', item: { ...item, ...patch } });
  }

  /** Adds a line at the end of the transcript, inside the turn if one is running. */
  note(level: NoticeLevel, text: string): void {
    const turn = this.tree.lastTurn?.row;
    const parent = turn?.state === 'running' ? turn.id : undefined;
    this.apply({ type: 'row', row: { id: `note:${this.#notices++}`, kind: 'notice', level, text }, parent });
  }

  #change(frame: Frame): void {
    const { tree } = this;
    switch (frame.type) {
      case 'trace':
        return this.journal.add(frame);
      case 'text': {
        const node = tree.get(frame.id);
        if (node) node.row.text += frame.delta;
        return;
      }
      case 'row': {
        const existing = tree.get(frame.row.id);
        const before = tree.get(frame.before);
        if (existing) tree.update(existing, frame.row);
        else tree.add(frame.row, before?.parent ?? tree.get(frame.parent), before);
        return;
      }
      case 'update':
      case 'remove':
      case 'end': {
        const node = tree.get(frame.id);
        if (!node) return;
        if (frame.type === 'update') tree.update(node, frame.patch);
        else if (frame.type === 'remove') tree.remove(node);
        else endTurn(tree, node, frame.state, frame.unfinished);
        return;
      }
      case 'history':
        return mergeHistory(tree, frame.rows, frame.start, frame.sameInput);
      case 'older':
        return prependHistory(tree, frame.rows);
      case 'reset':
        return tree.clear();
      case 'prompt':
        return void this.prompts.set(frame.prompt.id, frame.prompt);
      case 'promptGone':
        return void this.prompts.delete(frame.id);
      case 'queued':
        return void this.queue.set(frame.item.id, frame.item);
      case 'dequeued':
        return void this.queue.delete(frame.id);
      case 'status':
        this.status = { ...this.status, ...frame.patch };
    }
  }
}
