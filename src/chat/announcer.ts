import { t } from '@vscode/l10n';
import type { Conversation } from '../conversation/conversation';
import type { Frame } from '../conversation/frames';
import { clip, plain } from '../conversation/text';

const SPOKEN_LENGTH = 5_000;

/** Says what a screen reader should hear for a frame: a whole reply, an error or a prompt, each once. */
export function announcer(conversation: Conversation): (frame: Frame) => string | undefined {
  const heard = new Set<string>();
  const once = (id: string, text: string): string | undefined => {
    if (!text || heard.has(id)) return undefined;
    heard.add(id);
    return conversation.mask.prose(plain(clip(text, SPOKEN_LENGTH)));
  };
  return (frame) => {
    if (frame.type === 'prompt') return once(frame.prompt.id, t('Prompt: {0}', frame.prompt.question));
    if (frame.type !== 'row' && frame.type !== 'update') return undefined;
    const row = conversation.tree.get(frame.type === 'row' ? frame.row.id : frame.id)?.row;
    const worthHearing =
      row && !row.restored && ((row.kind === 'reply' && row.state === 'done') || row.level === 'error');
    return worthHearing ? once(row.id, row.text) : undefined;
  };
}
