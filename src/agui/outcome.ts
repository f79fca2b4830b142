import { randomUUID } from 'node:crypto';
import type { RowState, Usage } from '../conversation/rows';
import { asNumber, asObject, asText, isObject, parseJson, type JsonObject } from '../json';
import type { EventOf, Interrupt } from './events';
import { LEGACY_REASON } from './interrupts';

const STATES = new Map<string, RowState>([
  ['success', 'done'],
  ['cancelled', 'cancelled'],
]);

/** How a finished run ended. Older LangGraph adapters report a success after their `pause`. */
export function outcomeOf(
  { outcome }: EventOf<'RUN_FINISHED'>,
  pause: Interrupt | undefined,
): { state: RowState; interrupts: Interrupt[] } {
  const type = outcome?.type ?? 'success';
  const interrupts = (type === 'interrupt' ? outcome?.interrupts : pause && [pause]) ?? [];
  return { state: interrupts.length > 0 ? 'waiting' : (STATES.get(type) ?? 'unknown'), interrupts };
}

export function legacyInterrupt(value: unknown): Interrupt {
  const parsed = typeof value === 'string' ? (parseJson(value) ?? value) : value;
  const { message, question } = asObject(parsed);
  return {
    id: randomUUID(),
    reason: LEGACY_REASON,
    message: asText(message ?? question ?? parsed),
    metadata: isObject(parsed) ? parsed : undefined,
  };
}

export function usageOf({ inputTokens, outputTokens }: JsonObject): Usage | null {
  const [input, output] = [asNumber(inputTokens), asNumber(outputTokens)];
  return input === undefined || output === undefined ? null : { input, output };
}

/** A sum with an unknown part is unknown. `sum` is absent before the first part. */
export function addUsage(sum: Usage | null | undefined, part: Usage | null): Usage | null {
  if (sum === null || part === null) return null;
  return { input: (sum?.input ?? 0) + part.input, output: (sum?.output ?? 0) + part.output };
}
