/**
 * Readers for JSON from a server: a value of the wrong type reads as absent. An integer that a
 * `number` would round is a `bigint`, so such data is read and written only through this file.
 */
import { isInteger, parse, stringify } from 'lossless-json';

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
  value === undefined || value === null ? '' : typeof value === 'string' ? value : writeJson(value, indent);

export function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth === 0) return true;
  if (Array.isArray(value)) return value.some((item) => nestsDeeperThan(item, depth - 1));
  for (const key in value) if (nestsDeeperThan((value as JsonObject)[key], depth - 1)) return true;
  return false;
}

export function readNumber(digits: string): number | bigint {
  const value = Number(digits);
  return isInteger(digits) && !Number.isSafeInteger(value) ? BigInt(digits) : value;
}

/**
 * The exact parser is several times slower than the built-in one, so it gets only text that needs it.
 * With the digits written out and first, V8 skips through the text.
 */
const LONG_INTEGER = /\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d(?<=(?:^|[[:,])\s*-?\d{16})/;

/** Throws for text that is not JSON. */
export const readJson = (text: string): unknown =>
  LONG_INTEGER.test(text)
    ? parse(text, null, { parseNumber: readNumber, onDuplicateKey: ({ newValue }) => newValue })
    : JSON.parse(text);

export function writeJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    // The faster built-in writer refuses a bigint.
    return stringify(value, null, indent) ?? '';
  }
}

/** A copy for a library that knows no bigint. */
export const roundedCopy = (value: unknown): unknown => JSON.parse(writeJson(value));

/** The start of a value as JSON, without writing out the rest. */
export function jsonStart(value: unknown, length: number): string {
  let room = length;
  const shorten = (_: string, part: unknown): unknown => {
    if (room < 0) return undefined;
    room -= typeof part === 'string' ? part.length + 1 : 1;
    return typeof part === 'string' || Array.isArray(part) ? part.slice(0, length) : part;
  };
  return stringify(value, shorten) ?? '';
}

/** The parsed value, or `undefined` for text that is not JSON or nests past `MAX_DEPTH`. */
export function parseJson(text: string): unknown {
  try {
    const value = readJson(text);
    return text.length > 2 * MAX_DEPTH && nestsDeeperThan(value, MAX_DEPTH) ? undefined : value;
  } catch {
    return undefined;
  }
}
