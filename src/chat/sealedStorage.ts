import { HIDDEN, type Mask } from '../conversation/mask';
import { asObject, asString, writeJson } from '../json';
import type { ChatStorage, SavedChat } from './saved';
import type { Vault } from './vault';

/** Keeps secrets out of `storage`. Reading teaches them to `mask` again. */
export function withSeal(storage: ChatStorage, vault: Vault, mask: Mask): ChatStorage {
  let writes = 0;
  return {
    read() {
      const stored = storage.read();
      const seal = asString(asObject(stored).seal);
      if (seal === undefined) return stored;
      const opened = vault.open(seal);
      if (!opened) return { ...asObject(stored), staysMasked: writeJson(stored).includes(HIDDEN) };
      mask.add(opened.secrets);
      return { ...asObject(stored), ...asObject(opened.exact) };
    },
    async write({ version, ...saved }) {
      const turn = ++writes;
      const { masked, seal } = vault.seal(saved, mask);
      const value = { version, ...asObject(masked), ...(seal && { seal: await seal }) };
      // A later value that needed no seal has not waited for the key.
      if (turn === writes) await storage.write(value as SavedChat);
    },
  };
}
