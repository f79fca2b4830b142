/**
 * LangGraph hands the reply to the graph as it is, and graphs test it with `if`. So the only refusal
 * is `false`: `{approved: false}` and `cancelled` both arrive as true objects.
 */
import { t } from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import { valueText } from '../../../conversation/rowText';
import { asList, asObject, asString, asText, isObject, parseJson, type JsonObject } from '../../../json';
import type { Interrupt } from '../../events';
import type { Thread } from '../../thread';
import { actionOf, type Card } from '../card';
import { inResume, type Delivery, type Dialect, type Replied, type RunEnd } from '../dialect';
import { dismissButton, optionButtons, schemaCard, type Replies } from '../schemaCard';
import { requestsIn, reviewCards } from './langchain';

const QUESTION_FIELDS = ['question', 'message', 'prompt'];
/** Fields of an interrupt's value that are about the asking, not about what is asked. */
const ASKING_FIELDS = ['options', 'response_schema', 'responseSchema'];

const REPLIES: Replies = {
  yes: true,
  no: (flag) => (flag === undefined ? false : { [flag]: false }),
  // A graph that gives no schema can still expect an object, which the person then types as JSON.
  text: (typed) => (/^\s*[{[]/.test(typed) ? parseJson(typed) : undefined),
};

/** What the graph passed to `interrupt()`. */
const valueOf = ({ metadata }: Interrupt): unknown => asObject(metadata?.langgraph).raw;

function announcedInterrupt({ value, raw }: RunEnd['announced'][number]): Interrupt {
  const parsed = raw.value ?? (typeof value === 'string' ? (parseJson(value) ?? value) : value);
  const { response_schema, responseSchema } = asObject(parsed);
  const schema = raw.response_schema ?? response_schema ?? responseSchema;
  return {
    id: asString(raw.id) ?? randomUUID(),
    reason: '',
    responseSchema: isObject(schema) ? schema : undefined,
    metadata: { langgraph: { raw: parsed } },
  };
}

function cards(interrupt: Interrupt, thread: Thread): Card[] {
  const value = valueOf(interrupt);
  if (requestsIn(value).length > 0) return reviewCards(value, thread);

  const fields = asObject(value);
  const asks = QUESTION_FIELDS.find((name) => typeof fields[name] === 'string');
  const message = asString(asks ? fields[asks] : value) || t('May the agent go on?');
  const rest = Object.entries(fields).filter(([name]) => name !== asks && !ASKING_FIELDS.includes(name));
  const detail =
    rest.length > 0
      ? valueText(Object.fromEntries(rest))
      : Array.isArray(value)
        ? valueText(value)
        : undefined;
  const options = interrupt.responseSchema ? [] : asList(fields.options);
  if (options.length > 0) {
    const buttons = optionButtons(options.map((option) => ({ value: option, label: labelOf(option) })));
    return [{ question: message, detail, buttons: [...buttons, dismissButton(REPLIES)] }];
  }
  return [
    {
      ...schemaCard({ ...interrupt, message }, actionOf(thread.call(interrupt.toolCallId)), REPLIES),
      detail,
    },
  ];
}

const labelOf = (option: unknown): string =>
  isObject(option)
    ? Object.values(option)
        .map((part) => asText(part))
        .join(' · ')
    : asText(option);

const payloadOf = ({ interrupt, replies }: Replied): unknown =>
  requestsIn(valueOf(interrupt)).length > 0 ? { decisions: replies } : replies[0];

/** LangGraph reads an empty object as "no answers", and its adapter parses a bare text that looks like JSON. */
const isMisread = (payload: unknown): boolean =>
  typeof payload === 'string'
    ? parseJson(payload) !== undefined
    : isObject(payload) && Object.keys(payload).length === 0;

/** LangGraph's own ids are hashes; ours stand in where an older adapter gave none. */
const hasOwnId = ({ id }: Interrupt): boolean => !id.includes('-');

/** Several answers must go as one map by id. */
function inCommand(replied: readonly Replied[]): Delivery {
  const byId: JsonObject = Object.fromEntries(replied.map((each) => [each.interrupt.id, payloadOf(each)]));
  const [first] = replied;
  const isBare = first && replied.length === 1 && !(hasOwnId(first.interrupt) && isMisread(payloadOf(first)));
  return { forwardedProps: { command: { resume: isBare ? payloadOf(first) : byId } } };
}

/** By default a pause is only an `on_interrupt` event. */
export const langGraph: Dialect = {
  name: 'langgraph',
  recognise({ interrupts, announced }) {
    // Answers can be told apart only by id. Without ids, the graph asks the rest again.
    const hasIds = announced.every(({ raw }) => typeof raw.id === 'string');
    return interrupts.length > 0 ? [] : announced.slice(0, hasIds ? undefined : 1).map(announcedInterrupt);
  },
  cards,
  deliver: inCommand,
};

export const langGraphOutcome: Dialect = {
  name: 'langgraph-outcome',
  recognise({ interrupts, announced }) {
    // The outcome leaves out a schema that the graph gave beside its value.
    const events = announced.map(announcedInterrupt);
    return interrupts.some(({ metadata }) => metadata?.langgraph)
      ? interrupts.map((each) => ({
          ...each,
          responseSchema: each.responseSchema ?? events.find(({ id }) => id === each.id)?.responseSchema,
        }))
      : [];
  },
  cards,
  deliver: (replied) =>
    replied.length === 1
      ? inResume(replied.map((each) => ({ ...each, replies: [payloadOf(each)] })))
      : inCommand(replied),
};
