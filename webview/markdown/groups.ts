import type { ComponentChild } from 'preact';

export const GROUP_SIZE = 16;

/** `full` says that the group will never change again. */
export type Wrap = (children: ComponentChild[], key: number, full: boolean) => ComponentChild;

/** A growing list drawn in groups, so that Preact and the layout engine each look only at the last. */
export class Groups {
  readonly #full: ComponentChild[] = [];
  #rest: ComponentChild[] = [];

  constructor(private readonly wrap: Wrap) {}

  /** Adds an item that is final. */
  add(item: ComponentChild): void {
    if (this.#rest.push(item) < GROUP_SIZE) return;
    this.#full.push(this.wrap(this.#rest, this.#full.length, true));
    this.#rest = [];
  }

  /** The final items, followed by ones that may still change. */
  with(live: readonly ComponentChild[] = []): ComponentChild[] {
    const groups = [...this.#full];
    const rest = [...this.#rest, ...live];
    for (let at = 0; at < rest.length; at += GROUP_SIZE)
      groups.push(this.wrap(rest.slice(at, at + GROUP_SIZE), groups.length, false));
    return groups;
  }
}
