import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as v from 'valibot';
import type { Image } from '../conversation/queue';
import { SavedImage, type ChatStorage, type SavedChat } from './saved';

/**
 * Keeps a chat's images in files, and only their names in `storage`, which is written whole as the
 * draft is typed.
 */
export function withImageFiles(storage: ChatStorage, folder: string): ChatStorage {
  let names = new Map<Image['data'], string>();
  return {
    read() {
      // An image whose file is gone comes back empty, and costs nothing else that was stored.
      return JSON.parse(JSON.stringify(storage.read() ?? null), (_name, value: unknown) => {
        if (!v.is(SavedImage, value)) return value;
        const path = join(folder, basename(value.data));
        const data = existsSync(path) ? readFileSync(path, 'base64') : '';
        names.set(data, basename(value.data));
        return { ...value, data };
      }) as unknown;
    },
    async write(saved) {
      const earlier = names;
      const kept = (names = new Map<string, string>());
      const text = JSON.stringify(saved, (_name, value: unknown) => {
        if (!v.is(SavedImage, value)) return value;
        const name = kept.get(value.data) ?? earlier.get(value.data) ?? store(value);
        kept.set(value.data, name);
        return { ...value, data: name };
      });
      await storage.write(JSON.parse(text) as SavedChat);
      for (const [data, name] of earlier) if (!kept.has(data)) rmSync(join(folder, name), { force: true });
    },
  };

  function store({ data }: Image): string {
    const name = randomUUID();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), data, { encoding: 'base64', mode: 0o600 });
    return name;
  }
}
