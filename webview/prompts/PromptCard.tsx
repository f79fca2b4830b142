import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { isExpired, type Answer, type Prompt } from '../../src/conversation/prompts';
import { revealed } from '../../src/conversation/text';
import { keep, kept, send } from '../host';
import { Icon } from '../parts/Icon';
import { isEnterPress } from '../parts/keys';
import { focusOn, panel } from '../store';
import { AnswerButton } from './AnswerButton';
import { Form } from './Form';

const LONGEST_TIMER = 2 ** 31 - 1;

export function PromptCard({ prompt, armed }: { prompt: Prompt; armed: boolean }): VNode {
  const { id, question, detail, choices, input, suggestions = [], fields = [], editRow, problem } = prompt;
  const card = useRef<HTMLDivElement>(null);
  const [values, setValues] = useState<Record<string, string>>(() =>
    Object.fromEntries(fields.map(({ name, initial = '' }) => [name, initial])),
  );
  const [given, setGiven] = useState<Answer>();
  const expired = useExpiry(prompt);
  const enabled = armed && !prompt.sending;

  const answer = (value: Answer, takeControl = false): void => {
    setGiven(value);
    send({ type: 'answer', id, answer: value, takeControl });
    // Focus would otherwise fall to the page's start when the prompt goes.
    if (card.current?.contains(document.activeElement)) focusOn('composer');
  };
  return (
    <div ref={card} class="prompt" role="group" aria-label={t('Prompt: {0}', revealed(question))}>
      <div class="question">
        <Icon name="shield" />
        <span>{revealed(question)}</span>
      </div>
      {detail && <div class="detail">{revealed(detail)}</div>}
      {prompt.waiting && <div class="muted">{t('Waiting behind another prompt')}</div>}
      {prompt.expiresAt !== undefined && (
        <div class="muted">
          {expired ? t('Expired') : t('Expires {0}', new Date(prompt.expiresAt).toLocaleString())}
        </div>
      )}
      {!expired && <Form fields={fields} values={values} onChange={setValues} />}
      {input && !expired && (
        <TextAnswer prompt={prompt} enabled={enabled} onAnswer={(text) => answer({ text })} />
      )}
      <div class="choices">
        {suggestions.map((text) => (
          <AnswerButton key={text} class="secondary" enabled={enabled} onPress={() => answer({ text })}>
            {revealed(text)}
          </AnswerButton>
        ))}
        {choices.map(({ id: choice, label, persists, declines }, index) => (
          <AnswerButton
            key={choice}
            class={persists ? 'secondary persists' : index === 0 && !declines ? 'primary' : 'secondary'}
            title={persists ? t('This choice is remembered') : undefined}
            enabled={enabled && (!expired || index === choices.length - 1)}
            onPress={() => answer(fields.length > 0 ? { choice, values } : { choice })}
          >
            {persists && <Icon name="pinned" />}
            {revealed(label)}
          </AnswerButton>
        ))}
        {editRow && (
          <button type="button" class="link" onClick={() => send({ type: 'showDiff', id: editRow })}>
            {t('View diff')}
          </button>
        )}
      </div>
      {problem && (
        <div class="problem" role="alert">
          {revealed(problem)}
        </div>
      )}
      {prompt.needsControl && given && (
        <AnswerButton class="primary" enabled={enabled} onPress={() => answer(given, true)}>
          {t('Take control and answer')}
        </AnswerButton>
      )}
    </div>
  );
}

function TextAnswer({
  prompt,
  enabled,
  onAnswer,
}: {
  prompt: Prompt;
  enabled: boolean;
  onAnswer: (text: string) => void;
}): VNode {
  const isSecret = prompt.input === 'secret';
  const [text, setText] = useState(() => new Map(kept().answers).get(prompt.id) ?? '');
  // A prompt can turn out to ask for a secret after it has first been shown.
  useEffect(() => {
    const others =
      kept().answers?.filter(
        ([id]) => id !== prompt.id && panel.prompts.peek().some((each) => each.id === id),
      ) ?? [];
    keep({ answers: isSecret || !text ? others : [...others, [prompt.id, text]] });
  }, [text, isSecret]);
  const submit = (): void => {
    if (text.trim() && !prompt.sending) onAnswer(text);
  };
  const shared = { 'aria-label': t('Answer'), value: text, autocomplete: 'off' };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isEnterPress(event) || event.shiftKey) return;
    event.preventDefault();
    submit();
  };
  return (
    <div class="typed">
      {isSecret ? (
        <input
          {...shared}
          type="password"
          onKeyDown={onKeyDown}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      ) : (
        <textarea
          {...shared}
          rows={1}
          onKeyDown={onKeyDown}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      )}
      <AnswerButton class="primary" enabled={enabled && text.trim() !== ''} onPress={submit}>
        {t('Reply')}
      </AnswerButton>
    </div>
  );
}

function useExpiry(prompt: Prompt): boolean {
  const [, setTick] = useState(0);
  const { expiresAt } = prompt;
  useEffect(() => {
    const timer =
      expiresAt === undefined
        ? undefined
        : setTimeout(() => setTick(Date.now()), Math.min(expiresAt - Date.now() + 10, LONGEST_TIMER));
    return () => clearTimeout(timer);
  }, [expiresAt]);
  return isExpired(prompt);
}
