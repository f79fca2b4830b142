import { HttpAgent } from '@ag-ui/client';
import { sse } from './aguiEvents';

/** The messages and state that `@ag-ui/client` holds after these events. Throws if it rejects them. */
export async function referenceResult(events, { messages = [], state = {} } = {}) {
  const agent = new HttpAgent({
    url: 'http://127.0.0.1/agent',
    initialMessages: messages,
    initialState: state,
    fetch: async () => new Response(sse(events), { headers: { 'Content-Type': 'text/event-stream' } }),
  });
  await agent.runAgent();
  return { messages: agent.messages, state: agent.state };
}
