import { send } from '../host';
import { draft } from '../store';

/** The host keeps the draft, so it outlives the page. */
export function setDraft(text: string): void {
  draft.value = text;
  send({ type: 'draft', text });
}
