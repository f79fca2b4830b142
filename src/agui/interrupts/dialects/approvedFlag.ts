/**
 * Frameworks that read `{approved}` from a resolved entry. Refusing that way, and not with
 * `cancelled`, lets the model hear of the refusal and reply to it.
 */
import { t } from '@vscode/l10n';
import { asObject, isObject } from '../../../json';
import type { Interrupt } from '../../events';
import { approvalCard, CANCEL } from '../card';
import { hasExpired, inResume, type Dialect, type RunEnd } from '../dialect';
import { actionIn, standardCard } from './standard';

const propertiesOf = ({ responseSchema }: Interrupt): Record<string, unknown> =>
  asObject(responseSchema?.properties);

/** Only `cancelled` may answer an interrupt that has expired. */
export const refusal = (interrupt: Interrupt, reason?: string): unknown =>
  hasExpired(interrupt) ? CANCEL : { approved: false, reason };

interface Quirks {
  readonly isOwnRun?: (end: RunEnd) => boolean;
  readonly refuse?: typeof refusal;
}

function flagDialect(
  name: string,
  isApproval: (interrupt: Interrupt) => boolean,
  { isOwnRun = () => true, refuse = refusal }: Quirks = {},
): Dialect {
  return {
    name,
    recognise: (end) => (isOwnRun(end) && end.interrupts.some(isApproval) ? end.interrupts : []),
    cards(interrupt, thread) {
      if (!isApproval(interrupt)) return [standardCard(interrupt, thread)];
      const { message } = interrupt;
      const action = actionIn(interrupt, thread);
      const { editedArgs, reason } = propertiesOf(interrupt);
      // Pydantic AI's own question spells the call out again.
      const repeatsCall = action && message?.startsWith(`Approve ${action.name}(`);
      return [
        approvalCard({
          question: (!repeatsCall && message) || undefined,
          action,
          edits: isObject(editedArgs) ? editedArgs : undefined,
          takesReason: reason !== undefined,
          approve: (edited) => ({ approved: true, editedArgs: edited }),
          reject: (why) => refuse(interrupt, why),
        }),
      ];
    },
    deliver: inResume,
  };
}

export const pydanticAi = flagDialect(
  'pydantic-ai',
  (interrupt) =>
    interrupt.id === `int-${interrupt.toolCallId}` &&
    ['approved', 'editedArgs', 'reason'].every((name) => name in propertiesOf(interrupt)),
);

export const agentFramework: Dialect = {
  ...flagDialect(
    'agent-framework',
    ({ metadata }) => asObject(metadata?.agent_framework).type === 'function_approval_request',
  ),
  // Given Approve for A and Reject for B, it runs nothing and asks about B alone, yet still needs an answer to A.
  objection: (answered, next) =>
    next.some(({ id }) => answered.some((earlier) => earlier.id === id))
      ? t(
          'Nothing ran: this agent takes only one decision for all of these calls. Approve all, or reject all.',
        )
      : undefined,
};

export const mastra = flagDialect('mastra', ({ reason }) => reason === 'mastra:tool_approval', {
  // Its model hears of `cancelled` too, so only a reason needs a payload.
  refuse: (interrupt, reason) => (reason === undefined ? CANCEL : refusal(interrupt, reason)),
});

export const copilotKit = flagDialect(
  'copilotkit',
  ({ id, reason, toolCallId, responseSchema }) =>
    id === toolCallId && reason === 'tool_call' && !responseSchema,
  { isOwnRun: ({ metadata }) => metadata.finishReason === 'tool-calls' },
);
