import type { Row } from '../conversation/rows';
import { asList, asObject, asText, type JsonObject } from '../json';
import { readNodes } from './presentation';
import { choiceLabel, recordId } from './prompts';
import { callFacts, resultState } from './tools';
import { readDisplay } from './wire';

const DIVIDER = '⤺ resumed previous conversation';
const INTERRUPTED = 'Turn interrupted by user.';

/** The rows of a history page, flat and oldest first. */
export function historyRows(entries: unknown, newId: () => string): Row[] {
  const rows: Row[] = [];
  const add = (kind: Row['kind'], text: string, id = newId()): Row => {
    const row: Row = { id, kind, text, restored: true };
    rows.push(row);
    return row;
  };
  for (const entry of asList(entries)) {
    const { kind, text, meta } = readDisplay(asObject(entry));
    if (kind === 'user') {
      add('turn', text);
    } else if (kind === 'agent' || kind === 'reasoning') {
      if (text) add(kind === 'agent' ? 'reply' : kind, text);
    } else if (kind === 'tool_call_started') {
      rows.push(restoredCall(newId(), asText(meta.tool) || text, meta));
    } else if (kind === 'tool_call_completed' || kind === 'tool_call_failed') {
      const started = rows.findLast((row) => row.kind === 'tool');
      const row = started?.state === 'unknown' ? started : add('tool', asText(meta.tool) || text);
      Object.assign(row, outcomeOf(kind, meta));
    } else if (kind === 'intervention_resolved' || kind === 'intervention') {
      const id = asText(meta.intervention_id);
      const row = add('answer', asText(meta.prompt) || text, id ? recordId(id) : undefined);
      row.subject = choiceLabel(asText(meta._answer_label)) || undefined;
      row.state = row.subject ? 'done' : 'unknown';
    } else if (kind === 'presentation') {
      add('presentation', text).nodes = readNodes(meta.nodes);
    } else if (text && text !== DIVIDER && kind !== 'status' && !kind.startsWith('__')) {
      const row = add('notice', text);
      row.level = kind === 'error' ? 'error' : 'info';
      if (text === INTERRUPTED) row.state = 'cancelled';
    }
  }
  return rows;
}

function restoredCall(id: string, tool: string, meta: JsonObject): Row {
  const { args } = meta;
  const { subject, file, edit } = callFacts(tool, args);
  const { state, result } = outcomeOf(meta._result_kind, asObject(meta._result));
  return { id, kind: 'tool', text: tool, restored: true, args, subject, file, edit, state, result };
}

function outcomeOf(kind: unknown, { result, error_message }: JsonObject): Pick<Row, 'state' | 'result'> {
  if (kind === 'tool_call_failed') return { state: 'failed', result: asText(error_message) };
  return { state: kind === 'tool_call_completed' ? resultState(result) : 'unknown', result };
}
