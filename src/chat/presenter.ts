import { findMatches } from '../conversation/find';
import { maskedStatus } from '../conversation/status';
import { clip, plain } from '../conversation/text';
import type { RowNode, RowTree } from '../conversation/tree';
import { Viewport } from '../conversation/viewport';
import type { HostMessage, Panel } from '../messages';
import type { Chat, ChatEvent } from './chat';

/** Seventeen updates a second read as smooth; the first after a pause goes at once. */
export const UPDATE_INTERVAL = 59;
const PREVIEW_LENGTH = 2_000;

type Update = Extract<HostMessage, { type: 'update' }>;

export type Appearance = Pick<Panel, 'title' | 'showMarkers' | 'showFigures'>;

export interface Page {
  post(message: HostMessage): void;
  appearance(): Appearance;
}

/** Keeps one page in step with one chat, in batches, and only while the page is there. */
export class Presenter {
  readonly #grouped: Viewport;
  readonly #arrival: Viewport;
  readonly #unsubscribe: () => void;
  #arrivalOrder = false;
  #live = false;
  #number = 0;
  #timer: NodeJS.Timeout | undefined;
  #due = false;
  #panelChanged = false;
  #sentPanel = new Map<string, string>();
  #announcements: string[] = [];
  #find = { query: '', row: undefined as string | undefined, occurrence: 0 };

  constructor(
    readonly key: string,
    readonly chat: Chat,
    private readonly page: Page,
  ) {
    this.#grouped = new Viewport(chat.conversation.mask);
    this.#arrival = new Viewport(chat.conversation.mask);
    this.#unsubscribe = chat.subscribe((event) => this.#onChatEvent(event));
  }

  /** The page has loaded, or lost track. */
  start(): void {
    this.#live = true;
    this.#number = 0;
    this.#sentPanel.clear();
    this.#viewport.forget();
    this.#panelChanged = true;
    this.page.post({ type: 'start', chat: this.key, draft: this.chat.draft });
    this.#post({ goTo: { row: this.row(this.#viewport.anchor)?.row.id ?? null } });
  }

  /** The page is hidden or gone. */
  pause(): void {
    this.#live = false;
  }

  refresh(): void {
    this.#panelChanged = true;
    this.#post();
  }

  row(id: string | undefined): RowNode | undefined {
    return this.#tree.get(id);
  }

  toggleArrivalOrder(): void {
    this.#arrivalOrder = !this.#arrivalOrder;
    this.#viewport.forget();
    this.#panelChanged = true;
    this.follow();
  }

  fold(id: string, expanded: boolean): void {
    const node = this.row(id);
    if (node) this.#viewport.setExpanded(node, expanded);
    // The window stays on the row, however many rows it unfolds to.
    this.#viewport.anchor = id;
    this.#post();
  }

  async anchor(id: string | null, wantsOlder: boolean): Promise<void> {
    this.#viewport.anchor = id ?? undefined;
    this.#post();
    if (wantsOlder && !this.#arrivalOrder) await this.chat.connection.loadOlder?.();
  }

  follow(): void {
    this.#viewport.anchor = undefined;
    this.#post({ goTo: { row: null } });
  }

  jump(to: 'first' | 'last'): void {
    const row = this.#viewport.edge(this.#tree, to);
    this.#viewport.anchor = row;
    this.#post({ goTo: { row: row ?? null } });
  }

  /** Moves to the newest match. */
  async find(query: string): Promise<void> {
    const find = (this.#find = { query, row: undefined, occurrence: 0 });
    this.findStep(true);
    if (!query || !this.chat.conversation.status.hasOlder) return;
    await this.chat.loadAllHistory();
    if (find === this.#find) this.#showMatch(0);
  }

  findStep(older: boolean): void {
    this.#showMatch(older ? -1 : 1);
  }

  dispose(): void {
    this.#unsubscribe();
    clearTimeout(this.#timer);
    this.#live = false;
  }

  get #tree(): RowTree {
    const { conversation } = this.chat;
    return this.#arrivalOrder ? conversation.journal.tree : conversation.tree;
  }

  get #viewport(): Viewport {
    return this.#arrivalOrder ? this.#arrival : this.#grouped;
  }

  #showMatch(step: number): void {
    const find = this.#find;
    const matches = findMatches(this.#tree, find.query, this.chat.conversation.mask);
    const first = matches.indexOf(find.row ?? '');
    const index =
      first < 0 ? matches.length - 1 : (first + find.occurrence + step + matches.length) % matches.length;
    const node = this.row((find.row = matches[index]));
    find.occurrence = index - matches.indexOf(find.row ?? '');
    if (node) this.#viewport.reveal(node, find.query);
    this.#post({
      found: { index: index + 1, total: matches.length, occurrence: find.occurrence },
      goTo: node && { row: node.row.id },
    });
  }

  #onChatEvent(event: ChatEvent): void {
    if (!this.#live) return;
    if (event.type === 'returned') return this.page.post({ type: 'returned', text: event.text });
    if (event.type === 'draft') {
      if (event.source !== this) this.page.post({ type: 'draft', text: this.chat.draft });
      return;
    }
    if (event.type === 'announce') this.#announcements.push(event.text);
    this.#panelChanged ||= event.type === 'panel';
    if (this.#due) return;
    this.#due = true;
    // The microtask lets the rest of the same network read join this batch.
    if (!this.#timer) queueMicrotask(() => this.#tick());
  }

  #tick(): void {
    const posted = this.#due && this.#post();
    this.#due = false;
    this.#timer = posted ? setTimeout(() => this.#tick(), UPDATE_INTERVAL) : undefined;
  }

  #post(extra?: Pick<Update, 'goTo' | 'found'>): boolean {
    if (!this.#live) return false;
    const rows = this.#viewport.changes(this.#tree);
    const panel = this.#panelChanged ? this.#panelChanges() : undefined;
    this.#panelChanged = false;
    const announce = this.#announcements.length > 0 ? this.#announcements.splice(0) : undefined;
    if (!rows && !panel && !extra && !announce) return false;
    this.page.post({ type: 'update', number: ++this.#number, rows, panel, announce, ...extra });
    return true;
  }

  #panelChanges(): Partial<Panel> | undefined {
    const { conversation, connection, attachments, recall, commands, hint, answerDrafts } = this.chat;
    const { mask } = conversation;
    const panel: Panel = {
      ...this.page.appearance(),
      status: maskedStatus(conversation.status, mask),
      // A pending prompt shows all that it grants.
      prompts: [...conversation.prompts.values()].map((prompt) => ({
        ...prompt,
        problem: prompt.problem && mask.text(prompt.problem),
      })),
      answerDrafts: [...conversation.prompts.keys()].flatMap((id) => {
        const kept = answerDrafts.get(id);
        return kept ? { id, draft: kept.draft, isOwn: kept.source === this } : [];
      }),
      queue: [...conversation.queue.values()].map(({ id, text, state, reason, next }) => ({
        id,
        text: mask.prose(plain(clip(text, PREVIEW_LENGTH))),
        state,
        reason: reason && mask.text(reason),
        next,
      })),
      attachments: attachments.map(({ id, label, text, image }) => ({
        id,
        label,
        preview: mask.prose(clip(text, PREVIEW_LENGTH)),
        image: image !== undefined,
      })),
      recall,
      commands: commands
        .filter(({ hidden }) => !hidden)
        .map(({ name, aliases = [], usage, summary, completions }) => ({
          name,
          names: [name, ...aliases],
          usage,
          summary,
          completions: completions?.() ?? [],
        })),
      hint: hint ? { ...hint, text: mask.text(hint.text) } : null,
      hasShell: connection.shell !== undefined,
      arrivalOrder: this.#arrivalOrder,
    };
    const changed = Object.entries(panel).filter(([name, value]) => {
      const written = JSON.stringify(value);
      return this.#sentPanel.get(name) !== written && this.#sentPanel.set(name, written);
    });
    return changed.length > 0 ? Object.fromEntries(changed) : undefined;
  }
}
