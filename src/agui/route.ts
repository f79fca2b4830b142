import { asObject, asText } from '../json';
import type { EventHandlers } from '../net/eventStream';
import type { Call, Http, Reply } from '../net/http';
import { replyJson } from '../net/problems';
import type { ThreadData } from './thread';

const TIMEOUT = 10_000;
/** Where a CopilotKit runtime runs an agent, in its default mode. */
const RUN_PATH = /\/agent\/[^/]+\/run$/;

/** The runtime has several agents, and nothing says which one a thread is for. */
export class AgentNeeded extends Error {}

/**
 * How a run reaches the agent, and how it is stopped. The standard has one address and no stop. A
 * CopilotKit runtime has a stop beside each run's address, or else a single route that takes every
 * request in an envelope. A thread on such a route remembers its `agent`.
 */
export class Route {
  /** Those of a single route, once it has shown itself to be one. */
  agents: readonly string[] = [];

  constructor(
    private readonly http: Http,
    /** The agent that the settings name. */
    private readonly agent: string,
  ) {}

  /** Resolves as `Http.stream` does. */
  async run(
    thread: ThreadData,
    body: object,
    signal: AbortSignal,
    handlers: EventHandlers,
  ): Promise<Reply | undefined> {
    if (thread.agent === undefined && this.agents.length === 0) {
      const reply = await this.http.stream({ path: '', body, signal }, handlers);
      const wantsEnvelope = reply?.status === 400 && /\bmethod\b/i.test(asText(replyJson(reply).message));
      if (wantsEnvelope) this.agents = await this.#listAgents(signal);
      if (this.agents.length === 0) return reply;
    }
    thread.agent ??=
      this.agents.length === 1 ? this.agents[0] : this.agents.find((name) => name === this.agent);
    if (thread.agent === undefined) throw new AgentNeeded();
    const envelope = { method: 'agent/run', params: { agentId: thread.agent }, body };
    return this.http.stream({ path: '', body: envelope, signal }, handlers);
  }

  canStop({ agent }: ThreadData): boolean {
    return agent !== undefined || RUN_PATH.test(new URL(this.http.url, 'http://localhost').pathname);
  }

  /** Resolves with whether the server says that it stopped a run. */
  async stop({ id: threadId, agent: agentId }: ThreadData): Promise<boolean> {
    const call: Omit<Call, 'signal'> =
      agentId === undefined
        ? { path: `/../stop/${threadId}`, body: {} }
        : { path: '', body: { method: 'agent/stop', params: { agentId, threadId } } };
    const reply = await this.http
      .fetch({ ...call, signal: AbortSignal.timeout(TIMEOUT) })
      .catch(() => undefined);
    return reply?.status === 200 && replyJson(reply).stopped === true;
  }

  async #listAgents(signal: AbortSignal): Promise<string[]> {
    const reply = await this.http
      .fetch({ path: '', body: { method: 'info' }, signal })
      .catch(() => undefined);
    return Object.keys(asObject(reply && replyJson(reply).agents));
  }
}
