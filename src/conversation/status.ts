import type { Mask } from './mask';

export type Link = 'connecting' | 'connected' | 'reconnecting' | 'failed' | 'closed';

/** Why there is no connection. `message` names the cause and the next step. */
export interface Problem {
  readonly kind: 'token' | 'forbidden' | 'proxy' | 'agent' | 'certificate' | 'unreachable' | 'wrongServer';
  readonly message: string;
  /** The certificate that the server presented. */
  readonly fingerprint?: string;
}

/** Nothing ran, and the person can mend the cause. */
export const waitsForPerson = ({ kind }: Problem): boolean =>
  kind !== 'unreachable' && kind !== 'wrongServer';

/** An absent figure is unknown, never zero. */
export interface Status {
  readonly link: Link;
  readonly problem?: Problem;
  readonly busy: boolean;
  readonly stopping?: 'asked' | 'silent';
  readonly agent?: string;
  readonly agents?: readonly string[];
  readonly session?: string;
  readonly sessions?: readonly string[];
  readonly thread?: string;
  readonly model?: string;
  readonly models?: readonly string[];
  readonly cost?: number;
  readonly tokens?: number;
  readonly contextUsed?: number;
  readonly contextWindow?: number;
  readonly waitingOn?: string;
  /** A transient line from the agent. */
  readonly activity?: string;
  readonly halted?: string;
  /** Why input is disabled, and the command line that enables it again. */
  readonly readOnly?: {
    readonly reason: string;
    readonly way?: { readonly label: string; readonly line: string };
  };
  /** Other agents that are working or waiting for an answer. */
  readonly others?: readonly { readonly agent: string; readonly waiting: boolean }[];
  readonly warnings?: readonly string[];
  /** Finer figures, one to a line. */
  readonly details?: readonly string[];
  /** The server holds history older than the first row. */
  readonly hasOlder?: boolean;
}

/** The status with its secrets hidden. Names that lead back to the server, such as an agent's, stay. */
export function maskedStatus(status: Status, mask: Mask): Status {
  const { problem, thread, waitingOn, activity, halted, warnings } = status;
  const masked = (text: string | undefined): string | undefined => text && mask.text(text);
  return {
    ...status,
    problem: problem && { ...problem, message: mask.text(problem.message) },
    thread: thread && mask.prose(thread),
    waitingOn: masked(waitingOn),
    activity: masked(activity),
    halted: masked(halted),
    warnings: warnings?.map((warning) => mask.text(warning)),
  };
}
