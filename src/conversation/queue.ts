export interface Image {
  readonly mediaType: string;
  /** Base64. */
  readonly data: string;
}

export type QueuedState =
  | 'waiting' // Held here, behind an earlier message or run.
  | 'sending'
  | 'queued' // The server has it.
  | 'starting' // It has left the server's queue, and its turn is not announced yet.
  | 'unconfirmed' // The request got no reply.
  | 'refused'
  | 'lost'; // The server's latest snapshot does not account for it.

/** A message whose turn has not started. */
export interface Queued {
  readonly id: string;
  readonly text: string;
  readonly images?: readonly Image[];
  /** Typed here, so it is kept until its turn starts. */
  readonly own: boolean;
  readonly state: QueuedState;
  readonly reason?: string;
  /** Nothing is ahead of it, so it shows at the end of the transcript. */
  readonly next?: boolean;
  readonly serverId?: string;
  /** The stream it was sent under. */
  readonly stream?: string;
  /** How many equal messages the transcript held before it; history carries no ids. */
  readonly twins?: number;
}

/** It goes nowhere until the user resends or discards it. */
export const isStuck = ({ state }: Pick<Queued, 'state'>): boolean =>
  state === 'refused' || state === 'lost' || state === 'unconfirmed';
