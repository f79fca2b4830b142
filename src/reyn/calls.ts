import { asString, asText, type JsonObject } from '../json';
import type { Lane } from './wire';

export interface CallReport {
  readonly tool: string;
  readonly callId?: string;
  /** A hash of the arguments, so repeated calls share it. */
  readonly hash?: string;
  readonly dispatchId?: string;
}

export const readCall = (data: JsonObject, name = ''): CallReport => ({
  tool: asText(data.tool) || name,
  callId: asString(data.call_id),
  hash: asString(data.op_id ?? data.args_hash),
  dispatchId: asString(data.dispatch_id),
});

interface Call {
  readonly row: string;
  report: CallReport;
  readonly seen: Record<Lane, 'start' | 'end' | undefined>;
}

/** Pairs the up to four reports of each call in one chain: a start and an end in each lane. */
export class Calls {
  #open: Call[] = [];

  /** The row of the oldest call that fits and that this lane has not reported thus far. */
  match(report: CallReport, lane: Lane, step: 'start' | 'end'): string | undefined {
    const call = this.#open.find(
      ({ seen, report: known }) =>
        (step === 'start' ? !seen[lane] : seen[lane] !== 'end') && fits(known, report),
    );
    if (!call) return undefined;
    call.seen[lane] = step;
    call.report = { ...call.report, dispatchId: call.report.dispatchId ?? report.dispatchId };
    if (call.seen.event === 'end' && call.seen.display === 'end')
      this.#open = this.#open.filter((each) => each !== call);
    return call.row;
  }

  add(row: string, report: CallReport, lane: Lane, step: 'start' | 'end'): void {
    this.#open.push({ row, report, seen: { event: undefined, display: undefined, [lane]: step } });
  }

  keep(exists: (row: string) => boolean): void {
    this.#open = this.#open.filter(({ row }) => exists(row));
  }
}

function fits(a: CallReport, b: CallReport): boolean {
  if (a.dispatchId && b.dispatchId) return a.dispatchId === b.dispatchId;
  const agree = (x?: string, y?: string): boolean => !x || !y || x === y;
  return agree(a.tool, b.tool) && agree(a.callId, b.callId) && agree(a.hash, b.hash);
}
