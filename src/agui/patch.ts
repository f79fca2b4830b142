import { applyPatch, type Operation } from 'fast-json-patch';
import { MAX_DEPTH, nestsDeeperThan, type JsonObject } from '../json';

const OPERATIONS = new Set<unknown>(['add', 'remove', 'replace', 'move', 'copy', 'test']);
/** Each copy can double the value, so a short patch could otherwise fill the memory. */
const MAX_COPIED_LENGTH = 16 * 1024 * 1024;

/** The value after a JSON Patch, all or nothing. Throws when it does not apply; `value` is untouched. */
export function patched(value: unknown, patch: readonly JsonObject[]): unknown {
  let result = structuredClone(value);
  for (const operation of patch.filter(({ op }) => OPERATIONS.has(op))) {
    result = applyPatch(result, [structuredClone(operation) as unknown as Operation], true).newDocument;
    if (operation.op === 'copy' && JSON.stringify(result).length > MAX_COPIED_LENGTH)
      throw new Error('The result is too large');
  }
  if (nestsDeeperThan(result, MAX_DEPTH)) throw new Error('The result nests too deeply');
  return result;
}
