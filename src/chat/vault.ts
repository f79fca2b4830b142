import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Mask, Secrets } from '../conversation/mask';
import { readJson, writeJson } from '../json';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** Where the one key is kept: the editor's secret storage. */
export interface KeyStore {
  get(): PromiseLike<string | undefined>;
  set(key: string): PromiseLike<void>;
}

export interface Opened {
  readonly secrets: Secrets;
  /** Absent when masking changed nothing. */
  readonly exact?: unknown;
}

/**
 * Lets data that holds secrets be stored masked, and still come back exact. Beside the masked copy
 * goes a seal: the exact data and the secrets themselves, encrypted.
 */
export class Vault {
  #key: Buffer | undefined;
  #creating: Promise<Buffer> | undefined;

  constructor(private readonly keys: KeyStore) {}

  /** Fetches the key, which `open` needs. Another window may have made it since the last call. */
  async load(): Promise<void> {
    const stored = this.#key ? undefined : await this.keys.get();
    if (stored) this.#key = Buffer.from(stored, 'base64');
  }

  /** Reads `value` at once, so it may change while the seal is made. */
  seal(value: object, mask: Mask): { masked: unknown; seal?: Promise<string> } {
    const masked = mask.value(value);
    if (masked === value && !mask.hasAnswers) return { masked };
    const opened: Opened = { secrets: mask.secrets, exact: masked === value ? undefined : value };
    return { masked, seal: this.#encrypt(writeJson(opened)) };
  }

  /** Nothing, if the seal was made with a key that is gone. */
  open(seal: string): Opened | undefined {
    if (!this.#key) return undefined;
    const bytes = Buffer.from(seal, 'base64');
    try {
      const cipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES));
      cipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      const text = Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]);
      return readJson(text.toString()) as Opened;
    } catch {
      return undefined;
    }
  }

  async #encrypt(text: string): Promise<string> {
    const key =
      this.#key ?? (await (this.#creating ??= this.#createKey().finally(() => (this.#creating = undefined))));
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce);
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString(
      'base64',
    );
  }

  async #createKey(): Promise<Buffer> {
    await this.load();
    if (this.#key) return this.#key;
    const key = randomBytes(32);
    await this.keys.set(key.toString('base64'));
    return (this.#key = key);
  }
}
