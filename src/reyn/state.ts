import { t } from '@vscode/l10n';
import type { Status } from '../conversation/status';
import { oneLine } from '../conversation/text';
import { asList, asNumber, asObject, asString, asStrings, asText, type JsonObject } from '../json';

const line = (value: unknown): string | undefined => oneLine(asText(value), 300) || undefined;

/** The status in the merged STATE. A key that the server does not send stays unknown. */
export function statusOf(state: JsonObject, agent: string | undefined): Partial<Status> {
  const tree = asList(state.session_tree)
    .map(asObject)
    .find((entry) => entry.agent === agent);
  const busy = state.turn_active === true;
  return {
    busy,
    ...(!busy && { stopping: undefined }),
    model: line(state.model),
    models: asStrings(state.model_classes),
    agents: asStrings(state.agent_names),
    sessions: asStrings(asList(tree?.sessions).map((session) => asObject(session).sid)),
    cost: asNumber(state.cost_usd ?? state.cost_agent ?? state.cost_total),
    tokens: asNumber(state.agent_tokens),
    contextUsed: asNumber(state.ctx_used),
    contextWindow: asNumber(state.ctx_window),
    waitingOn:
      asObject(state.compaction_progress_raw).is_compacting === true
        ? t('Compacting')
        : line(state.waiting_on),
    halted: line(state.halted_reason),
    others: othersOf(state, agent),
    warnings: warningsOf(state),
    details: detailsOf(state),
  };
}

function othersOf(state: JsonObject, agent: string | undefined): Status['others'] {
  const waiting = new Map<string, boolean>();
  for (const session of asList(state.all_sessions_status).map(asObject)) {
    const name = asString(session.agent);
    if (name && name !== agent && (session.turn_active || session.iv_waiting)) {
      waiting.set(name, waiting.get(name) === true || session.iv_waiting === true);
    }
  }
  return [...waiting].map(([name, waits]) => ({ agent: name, waiting: waits }));
}

function warningsOf(state: JsonObject): string[] {
  const failedProbes = asList(state.mcp_probe_states)
    .map(asObject)
    .filter((probe) => probe.state === 'failed');
  return [
    ...asStrings(state.hooks_config_warnings),
    ...failedProbes.map((probe) => t('MCP server {0} failed: {1}', asText(probe.name), asText(probe.reason))),
    ...asStrings([state.network_posture_gap]).map((gap) =>
      t('Sandbox network limits are not enforced: {0}', gap),
    ),
  ].map((warning) => oneLine(warning, 300));
}

function detailsOf(state: JsonObject): string[] {
  const costs = asObject(state.cost_breakdown_session);
  const [prompt, completion] = asList(state.usage);
  const dollars = (label: string, value: unknown): string[] =>
    typeof value === 'number' ? [`${label}: $${value.toFixed(4)}`] : [];
  const count = (label: string, value: unknown): string[] =>
    typeof value === 'number' ? [`${label}: ${value.toLocaleString('en-US')}`] : [];
  return [
    dollars(t('This turn'), state.turn_cost_usd),
    dollars(t('This session'), state.cost_usd),
    dollars(t('This agent'), state.cost_agent),
    dollars(t('All agents'), state.cost_total),
    dollars(t('Prompts'), costs.prompt_cost),
    dollars(t('Completions'), costs.completion_cost),
    dollars(t('Cache reads'), costs.cache_read_cost),
    dollars(t('Cache writes'), costs.cache_creation_cost),
    dollars(t('Saved by the cache'), costs.cache_savings),
    count(t('Tokens this turn'), state.turn_tokens),
    count(t('Prompt tokens'), prompt),
    count(t('Completion tokens'), completion),
    count(t('Cached tokens'), state.session_cached_tokens),
  ].flat();
}
