import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import writeFileAtomic from 'write-file-atomic';
import type { Vault } from '../chat/vault';
import { HIDDEN, type Mask, type Secrets } from '../conversation/mask';
import { asObject, asString, parseJson, readJson, writeJson } from '../json';
import { Interrupt, Message } from './events';
import { pauseOf } from './interrupts/pause';
import type { Mark, Pause, ThreadData } from './thread';

const VERSION = 2;
const EXTENSION = '.jsonl';
export const TITLE_LENGTH = 100;

const Heading = v.object({
  version: v.picklist([1, VERSION]),
  id: v.pipe(v.string(), v.uuid()),
  title: v.string(),
});
const maybe = v.optional(v.string());
const Ending = v.object({
  state: maybe,
  usage: v.nullish(v.object({ input: v.number(), output: v.number() })),
});
const StoredMark = v.object({
  after: maybe,
  owner: maybe,
  subagent: maybe,
  beforeCall: maybe,
  late: maybe,
  cancelled: v.optional(v.array(v.string())),
  refused: v.optional(v.array(v.string())),
  end: v.optional(Ending),
  row: v.optional(
    v.object({
      id: v.string(),
      kind: v.string(),
      text: v.string(),
      subject: maybe,
      origin: maybe,
      state: maybe,
    }),
  ),
});
const Body = v.object({
  messages: v.array(Message),
  state: v.unknown(),
  pause: v.optional(
    v.object({ dialect: v.string(), interrupts: v.array(Interrupt), isSent: v.optional(v.boolean()) }),
  ),
  agent: maybe,
  marks: v.array(v.custom<Mark>((mark) => v.is(StoredMark, mark))),
});

/** Version 1 had a bare list of interrupts, where an `on_interrupt` event stood under that reason with its value. */
function pauseInVersion1(stored: object): Pause | undefined {
  const { interrupts } = v.parse(v.object({ interrupts: v.array(Interrupt) }), stored);
  const event = interrupts.find(({ reason }) => reason === 'on_interrupt');
  if (!event) return pauseOf({ interrupts });
  return pauseOf({ announced: [{ value: event.metadata ?? event.message, raw: { id: event.id } }] });
}

export interface StoredThread {
  readonly data: ThreadData;
  readonly secrets?: Secrets;
  /** What would go back to the agent is masked, and the key to its seal is gone. */
  readonly staysMasked?: boolean;
}

export interface ThreadEntry {
  readonly file: string;
  readonly title: string;
  readonly savedAt: number;
}

/**
 * One server's threads, a file each: a heading line, the body and, if the thread holds secrets, a seal.
 *
 * A save writes a new file and then deletes the one it continues, so nothing is ever overwritten.
 * If two windows continue the same file, both of their files remain, and both are listed.
 */
export class ThreadStore {
  constructor(
    private readonly folder: string,
    private readonly vault: Vault,
  ) {}

  /** Newest first. `prefix` narrows it to one thread's files. */
  async list(prefix = ''): Promise<ThreadEntry[]> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const names = await readdir(this.folder);
    const entries: ThreadEntry[] = [];
    for (const file of names.filter((name) => name.startsWith(prefix) && name.endsWith(EXTENSION))) {
      // Another window may have replaced the file since the listing.
      const entry = await this.#entry(file).catch(() => undefined);
      if (entry) entries.push(entry);
    }
    return entries.sort((a, b) => b.savedAt - a.savedAt);
  }

  /** The file itself if it still exists, or else the newest one of the same thread. */
  async latest(file: string): Promise<string | undefined> {
    const [id] = file.split('.');
    const files = (await this.list(`${id}.`)).map((entry) => entry.file);
    return files.includes(file) ? file : files[0];
  }

  /** Throws for a damaged file, which is left as it is. */
  async read(file: string): Promise<StoredThread> {
    const path = join(this.folder, file);
    try {
      const [heading = '', body = '', seal] = (await readFile(path, 'utf8')).split('\n', 3);
      if (seal) await this.vault.load();
      const opened = seal ? this.vault.open(seal) : undefined;
      const stored = { ...v.parse(Heading, readJson(heading)), ...asObject(opened?.exact ?? readJson(body)) };
      const current = stored.version === 1 ? { ...stored, pause: pauseInVersion1(stored) } : stored;
      const data = { id: stored.id, title: stored.title, ...v.parse(Body, current) };
      const staysMasked =
        Boolean(seal) && !opened && writeJson({ ...data, title: '', marks: [] }).includes(HIDDEN);
      return { data, secrets: opened?.secrets, staysMasked };
    } catch {
      throw new Error(
        t('This thread is damaged, or was stored by a newer release. Its file is untouched: {0}', path),
      );
    }
  }

  /** Returns the name of the new file. */
  async write({ id, ...data }: ThreadData, mask: Mask, continues: string | undefined): Promise<string> {
    const file = `${id}.${randomUUID()}${EXTENSION}`;
    const { masked, seal } = this.vault.seal(data, mask);
    const { title, ...body } = asObject(masked);
    const text = `${writeJson({ version: VERSION, id, title })}\n${writeJson(body)}\n${seal ? `${await seal}\n` : ''}`;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFileAtomic(join(this.folder, file), text, { mode: 0o600 });
    if (continues) await this.remove(continues);
    return file;
  }

  remove(file: string): Promise<void> {
    return rm(join(this.folder, file), { force: true });
  }

  async #entry(file: string): Promise<ThreadEntry> {
    const path = join(this.folder, file);
    const handle = await open(path);
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(1024)).finally(() => handle.close());
    const title = asString(
      asObject(parseJson(buffer.toString('utf8', 0, bytesRead).split('\n', 1)[0] ?? '')).title,
    );
    return { file, title: title ?? t('Damaged thread'), savedAt: (await stat(path)).mtimeMs };
  }
}
