import { Violation, type AguiEvent, type EventOf } from './events';

type Chunk = EventOf<'TEXT_MESSAGE_CHUNK' | 'TOOL_CALL_CHUNK' | 'REASONING_MESSAGE_CHUNK'>;

interface Open {
  readonly id: string;
  readonly first: Chunk;
}

const LEAVES_LANES_OPEN = new Set([
  'RAW',
  'ACTIVITY_SNAPSHOT',
  'ACTIVITY_DELTA',
  'REASONING_ENCRYPTED_VALUE',
  'SUBAGENT_STARTED',
]);
const CLOSES_ALL_LANES = new Set(['RUN_STARTED', 'RUN_FINISHED', 'RUN_ERROR', 'MESSAGES_SNAPSHOT']);

/** Expands chunks to start, content and end. Each owner has a lane with at most one open item. */
export class Chunks {
  readonly #lanes = new Map<string | undefined, Open>();

  expand(event: AguiEvent): AguiEvent[] {
    if (
      event.type === 'TEXT_MESSAGE_CHUNK' ||
      event.type === 'TOOL_CALL_CHUNK' ||
      event.type === 'REASONING_MESSAGE_CHUNK'
    ) {
      return this.#chunk(event);
    }
    if (this.#lanes.size === 0 || LEAVES_LANES_OPEN.has(event.type)) return [event];
    return [
      ...(CLOSES_ALL_LANES.has(event.type) ? this.#closeAll() : this.#close(event.subagentRunId)),
      event,
    ];
  }

  #closeAll(): AguiEvent[] {
    return [...this.#lanes.keys()].flatMap((owner) => this.#close(owner));
  }

  #chunk(chunk: Chunk): AguiEvent[] {
    const id = chunk.type === 'TOOL_CALL_CHUNK' ? chunk.toolCallId : chunk.messageId;
    const open = this.#continued(chunk, id);
    if (open) {
      const conflict = changedField(open.first, chunk);
      if (conflict) throw new Violation(`${chunk.type} changes the ${conflict} of "${open.id}"`);
      return content(open, chunk);
    }
    if (id === undefined) throw new Violation(`The first ${chunk.type} has no id`);
    const item = { id, first: chunk };
    const opening = start(item);
    const closing = this.#close(chunk.subagentRunId);
    this.#lanes.set(chunk.subagentRunId, item);
    return [...closing, opening, ...content(item, chunk)];
  }

  #continued(chunk: Chunk, id: string | undefined): Open | undefined {
    const fits = (open: Open): boolean =>
      open.first.type === chunk.type && (id === undefined || id === open.id);
    const own = this.#lanes.get(chunk.subagentRunId);
    if (own && fits(own)) return own;
    if (chunk.subagentRunId !== undefined) return undefined;
    const candidates = [...this.#lanes.values()].filter(fits);
    if (candidates.length > 1)
      throw new Violation(`${chunk.type} has no id and could continue several items`);
    return candidates[0];
  }

  #close(owner: string | undefined): AguiEvent[] {
    const open = this.#lanes.get(owner);
    if (!open) return [];
    this.#lanes.delete(owner);
    if (open.first.type === 'TOOL_CALL_CHUNK')
      return [{ type: 'TOOL_CALL_END', toolCallId: open.id, subagentRunId: owner }];
    const type = open.first.type === 'TEXT_MESSAGE_CHUNK' ? 'TEXT_MESSAGE_END' : 'REASONING_MESSAGE_END';
    return [{ type, messageId: open.id, subagentRunId: owner }];
  }
}

type Opening = Partial<Record<'type' | 'role' | 'name' | 'toolCallName' | 'parentMessageId', string>>;

/** A later chunk may repeat the first one's fields, but not change them. */
function changedField(first: Opening, later: Opening): string | undefined {
  const differs = (was: string | undefined, is: string | undefined): boolean =>
    is !== undefined && is !== was;
  if (differs(first.role ?? 'assistant', later.role)) return 'role';
  if (differs(first.name, later.name)) return 'name';
  if (differs(first.toolCallName, later.toolCallName)) return 'toolCallName';
  return differs(first.parentMessageId, later.parentMessageId) ? 'parentMessageId' : undefined;
}

function start({ id, first }: Open): AguiEvent {
  if (first.type === 'TEXT_MESSAGE_CHUNK') return { ...first, type: 'TEXT_MESSAGE_START', messageId: id };
  if (first.type === 'REASONING_MESSAGE_CHUNK')
    return { ...first, type: 'REASONING_MESSAGE_START', messageId: id };
  if (first.toolCallName === undefined) throw new Violation('The first TOOL_CALL_CHUNK has no toolCallName');
  return { ...first, type: 'TOOL_CALL_START', toolCallId: id, toolCallName: first.toolCallName };
}

function content({ id, first }: Open, { delta = '', metadata }: Chunk): AguiEvent[] {
  if (delta === '' && metadata === undefined) return [];
  const { subagentRunId } = first;
  if (first.type === 'TOOL_CALL_CHUNK')
    return [{ type: 'TOOL_CALL_ARGS', toolCallId: id, delta, metadata, subagentRunId }];
  const type = first.type === 'TEXT_MESSAGE_CHUNK' ? 'TEXT_MESSAGE_CONTENT' : 'REASONING_MESSAGE_CONTENT';
  return [{ type, messageId: id, delta, metadata, subagentRunId }];
}
