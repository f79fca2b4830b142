/**
 * What a Reyn server sends and takes. The source is `src/reyn/interfaces/transport/agui/` in Reyn's
 * repository.
 */
import { asObject, asText, type JsonObject } from '../json';

export const MAIN_SESSION = 'main';

export type Post =
  | { type: 'user_message'; text: string; client_ref: string }
  | { type: 'TOOL_CALL_RESULT'; toolCallId: string; text?: string; choiceId?: string }
  | { type: 'cancel_inflight' | 'heartbeat' | 'session_list_request' | 'artifact_list_request' }
  | { type: 'cancel_queued'; msg_id: string }
  | { type: 'slash_command'; name: string; args: string }
  | { type: 'attach_request'; agent_name: string }
  | { type: 'session_switch_request'; session_id: string }
  | { type: 'load_older_backlog_request'; session_id: string; before_root_id: string };

/** Events arrive promptly and display frames lag; each lane keeps its own order only. */
export type Lane = 'event' | 'display';

export interface Display {
  readonly kind: string;
  readonly text: string;
  readonly meta: JsonObject;
}

export const readDisplay = (block: JsonObject): Display => ({
  kind: asText(block.kind),
  text: asText(block.text),
  meta: asObject(block.meta),
});

export const chatPath = (agent: string): string => `/agui/chat/${encodeURIComponent(agent)}`;

export const artifactPath = (agent: string, ref: string): string =>
  `/agents/${encodeURIComponent(agent)}/artifacts/${encodeURIComponent(ref)}`;
