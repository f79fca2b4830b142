/** Readers for JSON from a server: a value of the wrong type reads as absent. */
export type JsonObject = Record<string, unknown>;

export const MAX_DEPTH = 200;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asString = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

export const asNumber = (value: unknown): number | undefined =>
  typeof value === 'number' ? value : undefined;

export const asStrings = (value: unknown): string[] =>
  asList(value).filter((item) => typeof item === 'string');

/** Any value as text: a string as it is, an absent one as nothing, the rest as JSON. */
export const asText = (value: unknown, indent?: number): string =>
  value === undefined || value === null
    ? ''
    : typeof value === 'string'
      ? value
      : JSON.stringify(value, null, indent);

export function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth === 0) return true;
  if (Array.isArray(value)) return value.some((item) => nestsDeeperThan(item, depth - 1));
  for (const key in value) if (nestsDeeperThan((value as JsonObject)[key], depth - 1)) return true;
  return false;
}

/** The parsed value, or `undefined` for text that is not JSON or nests past `MAX_DEPTH`. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return text.length > 2 * MAX_DEPTH && nestsDeeperThan(value, MAX_DEPTH) ? undefined : value;
  } catch {
    return undefined;
  }
}
