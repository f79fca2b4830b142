import { t } from '@vscode/l10n';
import * as v from 'valibot';
import type { Queued } from '../conversation/queue';
import { isObject } from '../json';

/** valibot's own record drops a key such as "constructor", which a form's field may have. */
const byName = <Value>(value: v.GenericSchema<Value>) =>
  v.custom<Readonly<Record<string, Value>>>(
    (record) => isObject(record) && Object.values(record).every((each) => v.is(value, each)),
  );

export const FORM_ENTRIES = {
  values: v.optional(byName(v.string())),
  secrets: v.optional(byName(v.boolean())),
};

export const AnswerDraft = v.object({
  text: v.optional(v.string()),
  secret: v.optional(v.boolean()),
  choice: v.optional(v.string()),
  ...FORM_ENTRIES,
});

export const SavedImage = v.object({ mediaType: v.string(), data: v.string() });

/** What a chat keeps across reloads. Version 1 lacks the fields that have defaults. */
const SavedChat = v.object({
  version: v.picklist([1, 2]),
  draft: v.string(),
  attachments: v.array(
    v.object({ id: v.string(), label: v.string(), text: v.string(), image: v.optional(SavedImage) }),
  ),
  recall: v.array(v.string()),
  unsent: v.array(
    v.object({
      id: v.string(),
      text: v.string(),
      images: v.optional(v.array(SavedImage)),
      state: v.picklist(['waiting', 'sending', 'queued', 'starting', 'unconfirmed', 'refused', 'lost']),
      reason: v.optional(v.string()),
      serverId: v.optional(v.string()),
      stream: v.optional(v.string()),
      twins: v.optional(v.number()),
    }),
  ),
  secretPrompts: v.array(v.string()),
  plainPrompts: v.optional(v.array(v.string()), () => []),
  /** Half-typed answers by prompt, each also as the text that returns to the composer. */
  answers: v.optional(v.array(v.object({ id: v.string(), draft: AnswerDraft, text: v.string() })), () => []),
  thread: v.optional(v.string()),
  /** Never stored: reading found its secrets masked, and no key to restore them. */
  staysMasked: v.optional(v.boolean()),
});

export type SavedChat = v.InferOutput<typeof SavedChat>;

export interface ChatStorage {
  read(): unknown;
  write(saved: SavedChat): PromiseLike<void>;
}

/** A stored message, as it stands now that its request and its place in line are gone. */
export function reopened(stored: SavedChat['unsent'][number]): Queued {
  const item = { ...stored, own: true };
  if (item.state === 'waiting')
    return { ...item, state: 'refused', reason: t('The chat closed before it was sent.') };
  return item.state === 'sending' ? { ...item, state: 'unconfirmed' } : item;
}

export const nothingSaved = (): SavedChat => ({
  version: 2,
  draft: '',
  attachments: [],
  recall: [],
  unsent: [],
  secretPrompts: [],
  plainPrompts: [],
  answers: [],
});

export function readSaved(storage: ChatStorage): SavedChat {
  const parsed = v.safeParse(SavedChat, storage.read());
  return parsed.success ? parsed.output : nothingSaved();
}

/** Takes out the images that came back empty, and says whether there were any. */
export function dropLostImages(saved: SavedChat): boolean {
  const count = (): number =>
    saved.attachments.length + saved.unsent.flatMap(({ images }) => images ?? []).length;
  const before = count();
  saved.attachments = saved.attachments.filter(({ image }) => image?.data !== '');
  for (const item of saved.unsent) item.images &&= item.images.filter(({ data }) => data !== '');
  return count() < before;
}
