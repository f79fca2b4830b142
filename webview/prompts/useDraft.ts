import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { withoutSecrets, type AnswerDraft } from '../../src/conversation/answerDraft';
import type { Prompt } from '../../src/conversation/prompts';
import { keep, kept, send } from '../host';
import { panel } from '../store';

export interface Drafting {
  readonly draft: AnswerDraft;
  /** Returns the changed draft. */
  readonly change: (change: AnswerDraft) => AnswerDraft;
}

/** What a card shows. The host keeps it too, so that it outlives the page; only the card holds its secrets. */
export function useDraft(prompt: Prompt): Drafting {
  const held = panel.answerDrafts.value.find(({ id }) => id === prompt.id);
  const [draft, setDraft] = useState(held?.draft ?? {});
  // Two events can come before the next drawing, as when Enter follows a paste.
  const latest = useRef(draft);

  const change = (changed: AnswerDraft): AnswerDraft => {
    setDraft((latest.current = { ...latest.current, ...changed }));
    send({ type: 'answerDraft', id: prompt.id, draft: withoutSecrets(prompt, latest.current) });
    return latest.current;
  };
  // Another view, or the palette, has changed it.
  useLayoutEffect(() => {
    if (held && !held.isOwn) setDraft((latest.current = held.draft));
  }, [JSON.stringify(held)]);
  useEffect(() => {
    const { answers = [] } = kept();
    const text = new Map(answers).get(prompt.id);
    if (text === undefined) return;
    change({ text });
    keep({ answers: answers.filter(([id]) => id !== prompt.id) });
  }, []);
  return { draft, change };
}
