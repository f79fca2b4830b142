import { asList, asObject, asStrings, asText, parseJson } from '../json';
import type { Http } from '../net/http';
import { replyJson } from '../net/problems';
import { chatPath } from './wire';

const TIMEOUT = 5_000;

/** Whether the address answers as a Reyn server does. Throws when nothing answers. */
export async function looksLikeReyn(http: Http): Promise<boolean> {
  const health = await http.fetch({ path: '/health', signal: AbortSignal.timeout(TIMEOUT) });
  // Many servers have that route, but an AG-UI address is a run endpoint, not a server's root.
  if (replyJson(health).status === 'ok' && new URL(http.url).pathname === '/') return true;

  let sawReynEvent = false;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT);
  const onEvent = (data: string): void => {
    sawReynEvent ||= '_reyn' in asObject(parseJson(data));
    abort.abort();
  };
  const reply = await http
    .stream(
      { path: `${chatPath('default')}/events`, signal: abort.signal },
      { onEvent, onOversize: () => abort.abort() },
    )
    .finally(() => clearTimeout(timer));
  return reply
    ? /^(?:authentication required|agent .* not found)$/.test(asText(replyJson(reply).error))
    : sawReynEvent;
}

/** The server's agents; none when its API is switched off. */
export async function listAgents(http: Http): Promise<string[]> {
  const reply = await http.fetch({ path: '/api/agents', signal: AbortSignal.timeout(TIMEOUT) });
  return asStrings(asList(parseJson(reply.body.toString())).map((agent) => asObject(agent).name));
}
