import type { Row } from '../conversation/rows';
import { asList, asObject, asText } from '../json';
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
      const row = add('tool', asText(meta.tool) || text);
      row.args = meta.args;
      Object.assign(row, callFacts(row.text, meta.args));
      finish(row, meta._result_kind, asObject(meta._result));
    } else if (kind === 'tool_call_completed' || kind === 'tool_call_failed') {
      const started = rows.findLast((row) => row.kind === 'tool');
      finish(started?.state === 'unknown' ? started : add('tool', asText(meta.tool) || text), kind, meta);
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

function finish(row: Row, kind: unknown, outcome: Record<string, unknown>): void {
  const failed = kind === 'tool_call_failed';
  row.result = failed ? asText(outcome.error_message) : outcome.result;
  row.state = failed ? 'failed' : kind === 'tool_call_completed' ? resultState(outcome.result) : 'unknown';
}
