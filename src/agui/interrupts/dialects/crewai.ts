/**
 * A CrewAI flow asks for feedback, usually from a list. It takes `cancelled` for the first option, so
 * a card offers only the flow's own answers.
 */
import * as v from 'valibot';
import { valueText } from '../../../conversation/rowText';
import { asObject } from '../../../json';
import { Interrupt } from '../../events';
import { LEAVE, leaveButton } from '../card';
import { inResume, type Dialect } from '../dialect';
import { optionsOf } from '../schema';
import { optionButtons, schemaCard } from '../schemaCard';

const isFeedback = (value: unknown): value is Interrupt =>
  v.is(Interrupt, value) && (value.reason.startsWith('crewai:') || value.metadata?.crewai !== undefined);

export const crewAi: Dialect = {
  name: 'crewai',
  recognise: ({ interrupts, announced }) =>
    (interrupts.length > 0 ? interrupts : announced.map(({ value }) => value)).filter(isFeedback),
  cards(interrupt) {
    const { output } = asObject(interrupt.metadata?.crewai);
    const options = optionsOf(interrupt.responseSchema ?? {});
    const asText = { ...interrupt, responseSchema: { type: 'string' } };
    const { question, text } = schemaCard(asText, undefined, { yes: LEAVE, no: () => LEAVE });
    const detail = output === undefined || output === null ? undefined : valueText(output);
    return [
      options.length > 0
        ? { question, detail, buttons: optionButtons(options) }
        : { question, detail, text, buttons: [leaveButton()] },
    ];
  },
  deliver: inResume,
};
