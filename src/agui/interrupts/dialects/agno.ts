/** Agno sends no interrupt. It leaves the call open, and reads the answer from that call's result. */
import { asText } from '../../../json';
import type { CallEntry } from '../../thread';
import { actionOf, approvalCard } from '../card';
import { asResults, type Dialect, type RunEnd } from '../dialect';

/** Agno says what it waits for, unless the model has said something itself. */
const OWN_WORDS = 'I have tools to execute, but ';

function asksToConfirm({ message }: CallEntry, { sources }: RunEnd): boolean {
  const words = asText(message.content);
  return words.startsWith(OWN_WORDS) ? words.includes('confirmation') : sources.has('agno');
}

export const agno: Dialect = {
  name: 'agno',
  recognise: (end) =>
    end.interrupts.length > 0
      ? []
      : end.openCalls
          .filter((entry) => asksToConfirm(entry, end))
          .map(({ call: { id } }) => ({ id, reason: 'confirmation', toolCallId: id })),
  cards: ({ toolCallId }, thread) => [
    approvalCard({
      action: actionOf(thread.call(toolCallId)),
      takesReason: true,
      approve: () => ({ accepted: true }),
      reject: (note) => ({ accepted: false, note }),
    }),
  ],
  deliver: asResults,
};
