/** Any server that is not recognised. It may read only the status, so a refusal is `cancelled`. */
import { valueText } from '../../../conversation/rowText';
import { asObject, asText } from '../../../json';
import type { Interrupt } from '../../events';
import type { Thread } from '../../thread';
import { actionOf, CANCEL, type Action, type Card } from '../card';
import { inResume, type Dialect } from '../dialect';
import { schemaCard } from '../schemaCard';

/** Mastra asks about a call that it has not streamed yet, and describes it in the metadata. */
export function actionIn({ toolCallId, metadata }: Interrupt, thread: Thread): Action | undefined {
  const { toolName, args } = asObject(metadata?.mastra);
  const described = toolName ? { name: asText(toolName), args: asText(args) } : undefined;
  return actionOf(thread.call(toolCallId)) ?? described;
}

export function standardCard(interrupt: Interrupt, thread: Thread): Card {
  const action = actionIn(interrupt, thread);
  const card = schemaCard(interrupt, action, { yes: { approved: true }, no: () => CANCEL });
  const { metadata } = interrupt;
  const describes = !action && metadata && Object.keys(metadata).length > 0;
  return { ...card, detail: describes ? valueText(metadata) : undefined };
}

export const standard: Dialect = {
  name: 'standard',
  recognise: ({ interrupts }) => interrupts,
  cards: (interrupt, thread) => [standardCard(interrupt, thread)],
  deliver: inResume,
};
