import { t } from '@vscode/l10n';
import type { Image } from '../conversation/queue';
import { fenced } from '../conversation/text';

export const MAX_MESSAGE_LENGTH = 1_000_000;
export const MAX_ATTACHMENT_LENGTH = 500_000;
export const MAX_IMAGE_BYTES = 10 * 1024 * 1024;

export interface Attachment {
  readonly id: string;
  readonly label: string;
  /** Exactly what joins the message. */
  readonly text: string;
  readonly image?: Image;
}

/** Throws when the content is past the limit. */
export function textAttachment(label: string, content: string, language: string): Omit<Attachment, 'id'> {
  if (content.length > MAX_ATTACHMENT_LENGTH) throw tooLarge(label);
  return { label, text: `${label}\n${fenced(content, language)}` };
}

export const tooLarge = (label: string): Error =>
  new Error(
    t('{0} is over the limit of 500,000 characters for an attachment. Select the part that matters.', label),
  );

export const composeMessage = (text: string, attachments: readonly Attachment[]): string =>
  [text, ...attachments.map((attachment) => attachment.text)].filter(Boolean).join('\n\n');
