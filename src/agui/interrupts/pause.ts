/** A run that ended to ask something: which dialect it spoke, and the cards that it raises. */
import { t } from '@vscode/l10n';
import type { Interrupt } from '../events';
import type { Pause, Thread } from '../thread';
import type { Card } from './card';
import type { Dialect, RunEnd } from './dialect';
import { adk, adkOutcome } from './dialects/adk';
import { agno } from './dialects/agno';
import { agentFramework, copilotKit, mastra, pydanticAi } from './dialects/approvedFlag';
import { crewAi } from './dialects/crewai';
import { langGraph, langGraphOutcome } from './dialects/langgraph';
import { standard } from './dialects/standard';

/** The first that recognises a run has it. */
const DIALECTS: readonly Dialect[] = [
  crewAi,
  langGraph,
  langGraphOutcome,
  adk,
  adkOutcome,
  agno,
  pydanticAi,
  agentFramework,
  mastra,
  copilotKit,
  standard,
];

export interface Question {
  /** Its prompt's id. */
  readonly id: string;
  readonly text: string;
  readonly interrupt: Interrupt;
  readonly card: Card;
}

export function pauseOf(end: Partial<RunEnd>): Pause | undefined {
  const whole = {
    interrupts: [],
    announced: [],
    openCalls: [],
    sources: new Set<string>(),
    metadata: {},
    ...end,
  };
  for (const dialect of DIALECTS) {
    const byId = new Map(dialect.recognise(whole).map((interrupt) => [interrupt.id, interrupt]));
    if (byId.size > 0) return { dialect: dialect.name, interrupts: [...byId.values()] };
  }
  return undefined;
}

export const dialectOf = ({ dialect }: Pause): Dialect =>
  DIALECTS.find(({ name }) => name === dialect) ?? standard;

export function questionsOf(thread: Thread): Question[] {
  const { pause } = thread.data;
  return (pause?.interrupts ?? []).flatMap((interrupt) =>
    (pause ? dialectOf(pause).cards(interrupt, thread) : []).map((card, at) => ({
      id: at === 0 ? interrupt.id : `${interrupt.id} ${at + 1}`,
      text: card.question ?? (card.action ? t('Run {0}?', card.action.name) : interrupt.reason),
      interrupt,
      card,
    })),
  );
}

/** The ids of the calls that wait for an answer. */
export const waitingCalls = (thread: Thread): Set<string> =>
  new Set(
    questionsOf(thread).flatMap(({ interrupt, card }) =>
      [interrupt.toolCallId ?? [], card.action?.callId ?? []].flat(),
    ),
  );
