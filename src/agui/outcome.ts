import type { RowState, Usage } from '../conversation/rows';
import { asNumber, type JsonObject } from '../json';
import type { EventOf } from './events';

const STATES = new Map<string, RowState>([
  ['success', 'done'],
  ['cancelled', 'cancelled'],
]);

/** How a run that did not pause ended. */
export const stateOf = ({ outcome }: EventOf<'RUN_FINISHED'>): RowState =>
  STATES.get(outcome?.type ?? 'success') ?? 'unknown';

export function usageOf({ inputTokens, outputTokens }: JsonObject): Usage | null {
  const [input, output] = [asNumber(inputTokens), asNumber(outputTokens)];
  return input === undefined || output === undefined ? null : { input, output };
}

/** A sum with an unknown part is unknown. `sum` is absent before the first part. */
export function addUsage(sum: Usage | null | undefined, part: Usage | null): Usage | null {
  if (sum === null || part === null) return null;
  return { input: (sum?.input ?? 0) + part.input, output: (sum?.output ?? 0) + part.output };
}
