import * as v from 'valibot';
import { parseJson, writeJson } from '../json';
import { isExposed, isOnThisMachine } from './address';
import type { Access } from './credential';
import type { Endpoint } from './http';

const Credential = v.object({ header: v.string(), value: v.string() });
const StoredAccess = v.object({ credential: v.optional(Credential), query: v.optional(v.string()) });
const Version1 = v.object({ version: v.literal(1), ...Credential.entries });
const Version2 = v.object({ version: v.literal(2), access: StoredAccess, earlier: v.optional(StoredAccess) });

interface Stored {
  readonly access: Access;
  /** What was in use before `access`, until a server has taken that. */
  readonly earlier?: Access;
}

/** Secret text by address. */
export interface SecretTexts {
  get(url: string): PromiseLike<string | undefined>;
  set(url: string, text: string | undefined): PromiseLike<void>;
}

const isSame = (a: Access | undefined, b: Access | undefined): boolean =>
  writeJson([a?.credential, a?.query]) === writeJson([b?.credential, b?.query]);

const fromVersion1 = (stored: unknown): Access | undefined =>
  v.is(Version1, stored) ? { credential: { header: stored.header, value: stored.value } } : undefined;

/** Version 1 took all of 127.0.0.0/8 for unexposed, and stored a token for it without asking. */
const lackedConsent = (url: string): boolean => isExposed(url) && isOnThisMachine(url);

/** Keeps what opens each server. A token is replaced only by one that works. */
export class TokenStore {
  constructor(private readonly texts: SecretTexts) {}

  /** `fallback` supplies the header where none is stored. */
  async get(
    url: string,
    fallback?: Access,
    onRefused?: () => void,
  ): Promise<Pick<Endpoint, 'access' | 'trial'>> {
    const stored = await this.#read(url);
    const complete = (given: Access | undefined): Access | undefined => {
      const access = { credential: given?.credential ?? fallback?.credential, query: given?.query };
      return (access.credential ?? access.query) ? access : undefined;
    };
    const [access, earlier] = [complete(stored?.access), stored?.earlier && complete(stored.earlier)];
    if (!stored || !earlier) return { access, trial: undefined };
    const settle = async (works: boolean): Promise<void> => {
      if (!works) onRefused?.();
      // Another token may have been entered since.
      if (isSame((await this.#read(url))?.access, stored.access))
        await this.#write(url, { access: (works ? undefined : stored.earlier) ?? stored.access });
    };
    return { access, trial: { earlier, settle } };
  }

  /** A new header leaves the stored query as it is, and the reverse. */
  async add(url: string, { credential, query }: Access): Promise<void> {
    const stored = await this.#read(url);
    const access = {
      credential: credential ?? stored?.access.credential,
      query: query ?? stored?.access.query,
    };
    // A token that nothing has tried yet does not push out one that worked.
    const isTried = stored?.earlier === undefined || isSame(stored.earlier, {});
    const earlier = (isTried ? stored?.access : stored.earlier) ?? {};
    await this.#write(url, { access, earlier: isSame(access, earlier) ? undefined : earlier });
  }

  async forget(url: string): Promise<void> {
    await this.texts.set(url, undefined);
  }

  async move(from: string, to: string): Promise<void> {
    const text = await this.texts.get(from);
    if (text === undefined) return;
    await this.texts.set(to, text);
    await this.forget(from);
  }

  /** A stored token that may be sent only once the person has agreed. */
  async unconsented(url: string): Promise<Access | undefined> {
    return lackedConsent(url) ? fromVersion1(await this.#value(url)) : undefined;
  }

  async #read(url: string): Promise<Stored | undefined> {
    const value = await this.#value(url);
    if (v.is(Version2, value)) return value;
    const access = lackedConsent(url) ? undefined : fromVersion1(value);
    return access && { access };
  }

  async #value(url: string): Promise<unknown> {
    return parseJson((await this.texts.get(url)) ?? '');
  }

  async #write(url: string, stored: Stored): Promise<void> {
    await this.texts.set(url, writeJson({ version: 2, ...stored }));
  }
}
