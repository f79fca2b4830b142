/** LangChain's approval middleware puts several calls in one LangGraph interrupt, and wants a decision on each. */
import { t } from '@vscode/l10n';
import { isDeepStrictEqual } from 'node:util';
import { asList, asObject, asStrings, asText, parseJson, type JsonObject } from '../../../json';
import type { Thread } from '../../thread';
import { approvalCard, type Card } from '../card';

/** How the description begins when the agent's author gave none; the rest repeats the call. */
const DEFAULT_DESCRIPTION = 'Tool execution requires approval';

export const requestsIn = (value: unknown): JsonObject[] =>
  asList(asObject(value).action_requests ?? asObject(value).actionRequests).map(asObject);

export function reviewCards(value: unknown, thread: Thread): Card[] {
  const { review_configs, reviewConfigs } = asObject(value);
  const configs = asList(review_configs ?? reviewConfigs).map(asObject);
  const unclaimed = thread.unanswered();

  return requestsIn(value).map(({ name, args, description }, at): Card => {
    const allowed = asStrings(configs[at]?.allowed_decisions ?? configs[at]?.allowedDecisions);
    const found = unclaimed.findIndex(
      ({ call }) =>
        call.function.name === name && isDeepStrictEqual(parseJson(call.function.arguments), args),
    );
    const [entry] = found < 0 ? [] : unclaimed.splice(found, 1);
    const question = asText(description).replace(/\n\nTool: [^]*/, '');
    // LangChain for JavaScript names its fields in camel case.
    const editedField = reviewConfigs ? 'editedAction' : 'edited_action';
    const card = approvalCard({
      question: question && question !== DEFAULT_DESCRIPTION ? question : undefined,
      action: { name: asText(name), args: asText(args), callId: entry?.call.id },
      edits: allowed.includes('edit') ? {} : undefined,
      takesReason: allowed.includes('reject'),
      approve: (edited) =>
        edited || !allowed.includes('approve')
          ? { type: 'edit', [editedField]: { name, args: edited ?? args } }
          : { type: 'approve' },
      reject: (message) => ({ type: 'reject', message }),
    });
    const buttons = card.buttons.filter(
      ({ id }) => allowed.includes(id) || (id === 'approve' && allowed.includes('edit')),
    );
    const respond = {
      isSecret: false,
      fold: buttons.length > 0 ? t('Answer in place of the tool') : undefined,
      skipsAction: true,
      reply: (message: string) => ({ type: 'respond', message }),
    };
    return { ...card, buttons, text: allowed.includes('respond') ? respond : undefined };
  });
}
