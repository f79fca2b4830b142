import { t } from '@vscode/l10n';
import { isDeepStrictEqual } from 'node:util';
import { asText, isObject, MAX_DEPTH, nestsDeeperThan, readJson, writeJson, type JsonObject } from '../json';

/** Each copy can double the value, so a few short patches could otherwise fill the memory. */
const MAX_COPIED_LENGTH = 16 * 1024 * 1024;
const INDEX = /^(0|[1-9]\d*)$/;

/** Where a pointer leads. `depth` counts the containers around it. */
interface Place {
  readonly holder: JsonObject | unknown[];
  readonly key: string;
  readonly pointer: string;
  readonly depth: number;
}

/**
 * Applies one run's JSON Patches. Libraries get "all or nothing" by cloning the document for each
 * patch; this works in place and undoes a patch that fails, so the document's size costs nothing.
 */
export class Patcher {
  #copied = 0;
  #undo: (() => unknown)[] = [];

  /** The patched value, which shares its parts with `value`. Throws, with `value` as it was. */
  apply(value: unknown, patch: readonly JsonObject[]): unknown {
    const root = { value };
    try {
      for (const operation of patch) this.#operate(root, operation);
      return root.value ?? null;
    } catch (error) {
      for (const undo of this.#undo.reverse()) undo();
      throw error;
    } finally {
      this.#undo = [];
    }
  }

  /** An unknown operation is dropped. */
  #operate(root: JsonObject, { op, path, from, value }: JsonObject): void {
    switch (op) {
      case 'add':
        return this.#add(locate(root, path), value);
      case 'replace':
        return this.#replace(locate(root, path), value);
      case 'remove':
        return void this.#remove(locate(root, path));
      case 'move': {
        if (asText(path).startsWith(`${asText(from)}/`)) throw misfit(path);
        const moved = this.#remove(locate(root, from));
        return this.#add(locate(root, path), moved);
      }
      case 'copy':
        return this.#add(locate(root, path), this.#copy(read(locate(root, from))));
      case 'test':
        if (!isDeepStrictEqual(read(locate(root, path)), value)) throw misfit(path);
    }
  }

  #add(place: Place, value: unknown): void {
    const { holder, key } = place;
    if (!Array.isArray(holder)) return this.#set(place, value);
    const index = key === '-' ? holder.length : Number(key);
    if ((key !== '-' && !INDEX.test(key)) || index > holder.length) throw misfit(place.pointer);
    holder.splice(index, 0, checked(value, place));
    this.#undo.push(() => holder.splice(index, 1));
  }

  #replace(place: Place, value: unknown): void {
    read(place);
    this.#set(place, value);
  }

  #set(place: Place, value: unknown): void {
    const { key } = place;
    const holder = place.holder as JsonObject;
    const [existed, old] = [Object.hasOwn(holder, key), holder[key]];
    holder[key] = checked(value, place);
    this.#undo.push(() => (existed ? (holder[key] = old) : delete holder[key]));
  }

  #remove(place: Place): unknown {
    const { holder, key } = place;
    const old = read(place);
    if (Array.isArray(holder)) {
      holder.splice(Number(key), 1);
      this.#undo.push(() => holder.splice(Number(key), 0, old));
    } else {
      delete holder[key];
      this.#undo.push(() => (holder[key] = old));
    }
    return old;
  }

  #copy(value: unknown): unknown {
    const text = this.#copied > MAX_COPIED_LENGTH ? '' : writeJson(value);
    this.#copied += text.length;
    if (this.#copied > MAX_COPIED_LENGTH) throw new Error(t("The run's copies are too large."));
    return readJson(text);
  }
}

const misfit = (pointer: unknown): Error => new Error(t('A patch does not fit at "{0}".', asText(pointer)));

/** Follows own properties only, so that no pointer reaches a prototype. */
function locate(root: JsonObject, pointer: unknown): Place {
  if (typeof pointer !== 'string' || (pointer !== '' && !pointer.startsWith('/'))) throw misfit(pointer);
  let place: Place = { holder: root, key: 'value', pointer, depth: 0 };
  for (const token of pointer.split('/').slice(1)) {
    const holder = read(place);
    const key = token.includes('~') ? token.replaceAll('~1', '/').replaceAll('~0', '~') : token;
    if (key === '__proto__' || !(isObject(holder) || Array.isArray(holder))) throw misfit(pointer);
    place = { holder, key, pointer, depth: place.depth + 1 };
  }
  return place;
}

function read({ holder, key, pointer }: Place): unknown {
  if (!Object.hasOwn(holder, key) || (Array.isArray(holder) && !INDEX.test(key))) throw misfit(pointer);
  return (holder as JsonObject)[key];
}

function checked(value: unknown, { pointer, depth }: Place): unknown {
  if (value === undefined) throw misfit(pointer);
  if (nestsDeeperThan(value, MAX_DEPTH - depth)) throw new Error(t('A patch nests the value too deeply.'));
  return value;
}
