import * as v from 'valibot';

/** What a chat keeps across reloads. */
const SavedChat = v.object({
  version: v.literal(1),
  draft: v.string(),
  attachments: v.array(v.object({ id: v.string(), label: v.string(), text: v.string() })),
  recall: v.array(v.string()),
  unsent: v.array(
    v.object({
      id: v.string(),
      text: v.string(),
      state: v.picklist(['waiting', 'sending', 'queued', 'starting', 'unconfirmed', 'refused', 'lost']),
      reason: v.optional(v.string()),
      serverId: v.optional(v.string()),
      stream: v.optional(v.string()),
      twins: v.optional(v.number()),
    }),
  ),
  secretPrompts: v.array(v.string()),
  thread: v.optional(v.string()),
});

export type SavedChat = v.InferOutput<typeof SavedChat>;

export interface ChatStorage {
  read(): unknown;
  write(saved: SavedChat): PromiseLike<void>;
}

export function readSaved(storage: ChatStorage): SavedChat {
  const parsed = v.safeParse(SavedChat, storage.read());
  return parsed.success
    ? parsed.output
    : { version: 1, draft: '', attachments: [], recall: [], unsent: [], secretPrompts: [] };
}
