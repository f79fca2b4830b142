import { signal } from '@preact/signals';
import { send } from '../host';
import { panel } from '../store';
import { rowWindow } from './rows';

const BOTTOM_SLACK = 6;
/** The host is told where the reader is once they have moved this many rows. */
const REPORT_STEP = 10;

/** Keeps the view at the end while the reader is there, and otherwise keeps what they read in place. */
export class Scroller {
  readonly following = signal(true);
  /** There is more below than the view shows. */
  readonly away = signal(false);
  #log: HTMLElement | undefined;
  #top = 0;
  #size = '';
  /** The row that the host's window is built around. */
  #reported: string | null = null;
  #mark: { row: HTMLElement; top: number } | undefined;

  /** Returns the function that detaches it. */
  attach(log: HTMLElement): () => void {
    this.#log = log;
    const resizes = new ResizeObserver(() => this.#settle());
    for (const element of [log, ...log.children]) resizes.observe(element);
    // Scrolling before the frame begins, and not from within it, spares each update a second frame.
    const changes = new MutationObserver(() => this.following.peek() && this.#settle());
    changes.observe(log, { subtree: true, childList: true, characterData: true });
    return () => {
      resizes.disconnect();
      changes.disconnect();
    };
  }

  get rowElements(): HTMLElement[] {
    return [...(this.#log?.querySelectorAll<HTMLElement>('[data-row]') ?? [])];
  }

  rowElement(id: string | undefined): HTMLElement | undefined {
    return this.rowElements.find((row) => row.dataset.row === id);
  }

  onScroll(): void {
    const log = this.#log;
    // Our own scrolling needs no second look.
    if (!log || log.scrollTop === this.#top) return;
    // A view that is being resized moves by itself.
    const movedUp = log.scrollTop < this.#top && sizeOf(log) === this.#size;
    this.#top = log.scrollTop;
    if (this.#atEnd(log)) return this.follow();
    if (movedUp) this.following.value = false;
    if (this.following.peek()) return;
    this.away.value = true;
    this.#report();
  }

  follow(): void {
    this.following.value = true;
    if (this.#reported !== null) send({ type: 'anchor', id: (this.#reported = null), wantsOlder: false });
    this.#settle();
  }

  /** The host has moved its window to this row, or is about to. */
  stayAt(id: string): void {
    this.following.value = false;
    this.#reported = id;
  }

  showEarlier(): void {
    const [id] = rowWindow.peek().ids;
    if (id === undefined) return;
    this.stayAt(id);
    send({ type: 'anchor', id, wantsOlder: rowWindow.peek().atStart });
  }

  /** The browser's own anchoring gives up at the very top, so the place is also kept by hand. */
  beforeRowsChange(): void {
    const row = this.following.peek() ? undefined : this.#firstInSight();
    this.#mark = row && { row, top: row.getBoundingClientRect().top };
  }

  afterRowsChange(): void {
    const [log, mark] = [this.#log, this.#mark];
    if (log && mark?.row.isConnected) {
      const drift = mark.row.getBoundingClientRect().top - mark.top;
      if (Math.abs(drift) >= 1) log.scrollTop += drift;
    }
  }

  #settle(): void {
    const log = this.#log;
    if (!log) return;
    this.#size = sizeOf(log);
    if (this.following.peek()) {
      log.scrollTop = log.scrollHeight;
      this.#top = log.scrollTop;
    } else if (this.#atEnd(log)) {
      return this.follow();
    }
    this.away.value = !this.following.peek();
  }

  #atEnd(log: HTMLElement): boolean {
    return rowWindow.peek().atEnd && log.scrollHeight - log.scrollTop - log.clientHeight <= BOTTOM_SLACK;
  }

  #firstInSight(): HTMLElement | undefined {
    const top = this.#log?.getBoundingClientRect().top ?? 0;
    return this.rowElements.find((row) => row.getBoundingClientRect().bottom > top);
  }

  #report(): void {
    const { ids, atStart } = rowWindow.peek();
    const id = this.#firstInSight()?.dataset.row;
    if (id === undefined || id === this.#reported) return;
    const [now, before] = [ids.indexOf(id), ids.indexOf(this.#reported ?? '')];
    const wantsOlder = atStart && now < REPORT_STEP && panel.status.peek().hasOlder === true;
    if (before < 0 || Math.abs(now - before) >= REPORT_STEP || wantsOlder)
      send({ type: 'anchor', id: (this.#reported = id), wantsOlder });
  }
}

const sizeOf = ({ clientWidth, clientHeight }: HTMLElement): string => `${clientWidth} ${clientHeight}`;
