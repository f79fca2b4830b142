import type { Intent, PageMessage } from '../src/messages';
import { chat } from './store';

/** What VS Code keeps for a page that it throws away. It is written to disk, so it holds no secret. */
export interface Kept {
  readonly version: 1;
  readonly chat?: string | null;
  /** Half-typed answers by prompt id, as 0.1 kept them. The host takes them over. */
  readonly answers?: readonly (readonly [id: string, text: string])[];
}

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

let api: ReturnType<typeof acquireVsCodeApi> | undefined;
const editor = (): ReturnType<typeof acquireVsCodeApi> => (api ??= acquireVsCodeApi());

export const send = (intent: Intent): void => editor().postMessage({ chat: chat.peek() ?? null, intent });

export const kept = (): Kept => editor().getState() ?? { version: 1 };

export const keep = (change: Partial<Kept>): void => editor().setState({ ...kept(), ...change });
