import { Pieces, type FieldRole, type Mask } from '../conversation/mask';
import { asObject } from '../json';
import { isDelta, type AguiEvent, type DeltaEvent } from './events';
import { subjectId } from './order';

export function fieldRole(name: string): FieldRole {
  if (/^(type|role|subtype|op|id|encryptedValue)$|Id$/.test(name)) return 'structure';
  if (/^(snapshot|state|value|content|result|payload|metadata)$/.test(name)) return 'payload';
  return undefined;
}

/** A masked copy of an event, less the provider's own chunks, which could spell a secret piece by piece. */
export function maskedEvent(mask: Mask, value: unknown): unknown {
  const masked = mask.value(value);
  const event = asObject(masked);
  delete event.rawEvent;
  if (event.type === 'RAW') event.event = null;
  return masked;
}

const CONTINUES: Partial<Record<AguiEvent['type'], DeltaEvent['type']>> = {
  TEXT_MESSAGE_END: 'TEXT_MESSAGE_CONTENT',
  REASONING_MESSAGE_END: 'REASONING_MESSAGE_CONTENT',
  TOOL_CALL_END: 'TOOL_CALL_ARGS',
};

/** Masks the secrets that one run streams in pieces. It takes events whose chunks are expanded. */
export class MaskedDeltas {
  /** The last delta of each open item. */
  readonly #open = new Map<string, DeltaEvent>();
  readonly #pieces: Pieces;

  constructor(mask: Mask) {
    this.#pieces = new Pieces(mask);
  }

  /** The events to apply in place of this one. */
  pass(event: AguiEvent): AguiEvent[] {
    if (isDelta(event)) {
      const stream = `${event.type} ${subjectId(event)}`;
      this.#open.set(stream, event);
      return [{ ...event, delta: this.#pieces.next(stream, event.delta) }];
    }
    const ended =
      event.type === 'RUN_FINISHED'
        ? [...this.#open.keys()]
        : [`${CONTINUES[event.type]} ${subjectId(event)}`];
    return [...ended.flatMap((stream) => this.#end(stream)), event];
  }

  #end(stream: string): AguiEvent[] {
    const last = this.#open.get(stream);
    this.#open.delete(stream);
    const delta = this.#pieces.rest(stream);
    return last && delta ? [{ ...last, delta }] : [];
  }
}
