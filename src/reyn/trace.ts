import type { Frame } from '../conversation/frames';
import { asList, asObject, asText, writeJson, type JsonObject } from '../json';

const NOISE = new Set([
  'agent_id',
  'emitter',
  'audit_seq',
  'chain_id',
  'call_id',
  'caller_id',
  'caller_kind',
  'run_id_short',
]);

const tail = (id: unknown): string => asText(id).slice(-4);

export const deltaStream = ({ chain_id }: JsonObject): string => asText(chain_id);

/** A block as a line of the arrival-order view, tagged with its call, prompt or turn. */
export function traceOf(block: JsonObject): Frame {
  const line = (label: string, tag: string, text: string): Frame => ({ type: 'trace', label, tag, text });
  if (block.frame === 'messages') return line('history', '', String(asList(block.messages).length));
  if (block.frame === 'state' || block.frame === 'state_delta')
    return line('state', '', asText(block.snapshot ?? block.delta));

  const fields = asObject(block.data ?? block.meta ?? block);
  if (block.type === 'agent_delta')
    return {
      type: 'trace',
      label: 'text',
      tag: tail(fields.chain_id),
      text: asText(fields.text),
      stream: deltaStream(fields),
    };
  const tag = tail(
    fields.dispatch_id ?? fields.op_id ?? fields.args_hash ?? fields.intervention_id ?? fields.chain_id,
  );
  const rest = Object.entries(fields).filter(([name]) => !NOISE.has(name));
  const text = [asText(block.text), rest.length > 0 ? writeJson(Object.fromEntries(rest)) : '']
    .filter(Boolean)
    .join(' ');
  return line(asText(block.type ?? block.kind ?? block.frame), tag, text);
}
