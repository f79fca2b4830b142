/** Google's ADK asks through a call of its own, which describes the call that waits. */
import { asObject, asString, asText, parseJson, type JsonObject } from '../../../json';
import type { Interrupt } from '../../events';
import { approvalCard, type Card } from '../card';
import { asResults, inResume, type Dialect } from '../dialect';
import { ADK_CONFIRMATION } from '../helperCalls';
import { refusal } from './approvedFlag';
import { standardCard } from './standard';

const requestOf = ({ metadata }: Interrupt): JsonObject => asObject(metadata?.adk);

const isConfirmation = (interrupt: Interrupt): boolean => 'originalFunctionCall' in requestOf(interrupt);

function confirmation(interrupt: Interrupt, yes: unknown, no: () => unknown): Card {
  const { originalFunctionCall, toolConfirmation } = requestOf(interrupt);
  const { id, name, args } = asObject(originalFunctionCall);
  const hint = asText(asObject(toolConfirmation).hint);
  return approvalCard({
    // The default hint is written for a program.
    question: hint && !hint.startsWith('Please approve or reject the tool call') ? hint : undefined,
    action: { name: asText(name), args: asText(args), callId: asString(id) },
    approve: () => yes,
    reject: no,
  });
}

/** By default that call is left open, and its result is the answer. */
export const adk: Dialect = {
  name: 'adk',
  recognise: ({ interrupts, openCalls }) =>
    interrupts.length > 0
      ? []
      : openCalls
          .filter(({ call }) => call.function.name === ADK_CONFIRMATION)
          .map(({ call: { id, function: request } }) => ({
            id,
            reason: 'confirmation',
            toolCallId: id,
            metadata: { adk: parseJson(request.arguments) },
          })),
  cards: (interrupt) => [confirmation(interrupt, { confirmed: true }, () => ({ confirmed: false }))],
  deliver: asResults,
};

export const adkOutcome: Dialect = {
  name: 'adk-outcome',
  recognise: ({ interrupts }) => (interrupts.some(isConfirmation) ? interrupts : []),
  cards: (interrupt, thread) => [
    isConfirmation(interrupt)
      ? confirmation(interrupt, { approved: true }, () => refusal(interrupt))
      : standardCard(interrupt, thread),
  ],
  deliver: inResume,
};
