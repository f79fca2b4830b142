/** Frameworks disagree on how to ask, and on what a refusal is. A dialect is one way of asking. */
import type { JsonObject } from '../../json';
import type { Interrupt } from '../events';
import type { CallEntry, Thread } from '../thread';
import { CANCEL, type Card } from './card';

/** What a finished run has said that can show a pause. */
export interface RunEnd {
  /** Those of its outcome. */
  readonly interrupts: readonly Interrupt[];
  /** Its `on_interrupt` events. `raw` is the framework's own event. */
  readonly announced: readonly { readonly value: unknown; readonly raw: JsonObject }[];
  /** The calls that it made and gave no result. */
  readonly openCalls: readonly CallEntry[];
  /** The `source` of each of its `RAW` events. */
  readonly sources: ReadonlySet<string | undefined>;
  /** That of its `RUN_FINISHED`. */
  readonly metadata: JsonObject;
}

/** An interrupt, with the reply of each of its cards. */
export interface Replied {
  readonly interrupt: Interrupt;
  readonly replies: readonly unknown[];
}

/** How replies travel in the next request. */
export interface Delivery {
  readonly resume?: readonly { interruptId: string; status: 'resolved' | 'cancelled'; payload?: unknown }[];
  readonly forwardedProps?: JsonObject;
  /** Results, by the id of their call. */
  readonly results?: ReadonlyMap<string, unknown>;
}

export interface Dialect {
  /** Stored with a thread, so it never changes. */
  readonly name: string;
  /** The run's interrupts, if it asked in this way. */
  recognise(end: RunEnd): readonly Interrupt[];
  cards(interrupt: Interrupt, thread: Thread): readonly Card[];
  deliver(replied: readonly Replied[]): Delivery;
  /** Why the agent has not taken the answers, if it shows that by what it asks next and not by an error. */
  objection?(answered: readonly Interrupt[], next: readonly Interrupt[]): string | undefined;
}

/** The standard's own way: an entry of `resume` for each interrupt. */
export const inResume = (replied: readonly Replied[]): Delivery => ({
  resume: replied.map(({ interrupt: { id: interruptId }, replies: [payload] }) =>
    payload === CANCEL ? { interruptId, status: 'cancelled' } : { interruptId, status: 'resolved', payload },
  ),
});

/** For frameworks that pause on an open call, whose id stands in for an interrupt's. */
export const asResults = (replied: readonly Replied[]): Delivery => ({
  results: new Map(replied.map(({ interrupt, replies: [reply] }) => [interrupt.id, reply])),
});

export function expiryOf({ expiresAt }: Interrupt): number | undefined {
  const time = Date.parse(expiresAt ?? '');
  return Number.isNaN(time) ? undefined : time;
}

export const hasExpired = (interrupt: Interrupt): boolean => (expiryOf(interrupt) ?? Infinity) <= Date.now();
