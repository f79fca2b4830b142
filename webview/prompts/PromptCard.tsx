import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { isChanged, isTextSecret, shownAnswer, type AnswerDraft } from '../../src/conversation/answerDraft';
import { isExpired, type Prompt } from '../../src/conversation/prompts';
import { revealed } from '../../src/conversation/text';
import { send } from '../host';
import { Icon } from '../parts/Icon';
import { focusOn } from '../store';
import { AnswerButton } from './AnswerButton';
import { Fold, Form } from './Form';
import { TextBox } from './TextBox';
import { useDraft } from './useDraft';

const LONGEST_TIMER = 2 ** 31 - 1;
/** A longer question is a paragraph, which reads badly in bold. */
const HEADLINE_LENGTH = 160;

export function PromptCard({ prompt, armed }: { prompt: Prompt; armed: boolean }): VNode {
  const {
    id,
    question,
    detail,
    args,
    choices,
    input,
    inputFold,
    suggestions = [],
    fields = [],
    editRow,
    problem,
  } = prompt;
  const card = useRef<HTMLDivElement>(null);
  const { draft, change } = useDraft(prompt);
  const expired = useExpiry(prompt);
  const enabled = armed && !prompt.sending;
  const hasText = Boolean(draft.text?.trim());
  const isOptions = choices[0]?.id.startsWith('option:') === true;
  const chosen = choices.find((choice) => choice.id === draft.choice);

  /** Every answer goes through the draft, so what is sent is what the card shows. */
  const answer = (changed: AnswerDraft, takeControl = false): void => {
    const shown = prompt.sending ? undefined : shownAnswer(prompt, change(changed));
    if (!shown) return;
    send({ type: 'answer', id, answer: shown, takeControl });
    // Focus would otherwise fall to the page's start when the prompt goes. A form may yet need mending.
    if (card.current?.contains(document.activeElement) && changed.choice !== 'submit') focusOn('composer');
  };
  const reply = (): void => answer({ choice: undefined });
  const textAnswer = input && !expired && (
    <div class="typed">
      <TextBox
        value={draft.text ?? ''}
        isSecret={isTextSecret(prompt, draft)}
        lines="some"
        attributes={{ 'aria-label': t('Answer') }}
        onInput={(text) => change({ text, choice: undefined })}
        onSwitch={(secret) => change({ secret })}
        onEnter={reply}
      />
      <AnswerButton class={inputFold ? 'secondary' : 'primary'} enabled={enabled && hasText} onPress={reply}>
        {t('Reply')}
      </AnswerButton>
    </div>
  );

  return (
    <div ref={card} class="prompt" role="group" aria-label={t('Prompt: {0}', revealed(question))}>
      <div class="asked" tabIndex={0}>
        <Question text={revealed(question)} />
        {detail && <div class="detail">{revealed(detail)}</div>}
        {args && !fields.some((field) => field.editsArgs && isChanged(field, draft)) && (
          <div class="detail">{revealed(args)}</div>
        )}
        {prompt.waiting && <div class="muted">{t('Waiting behind another prompt')}</div>}
        {prompt.expiresAt !== undefined && (
          <div class="muted">
            {expired ? t('Expired') : t('Expires {0}', new Date(prompt.expiresAt).toLocaleString())}
          </div>
        )}
        {!expired && (
          <Form
            fields={fields}
            draft={draft}
            change={change}
            // Enter in a field never approves.
            onEnter={choices[0]?.id === 'submit' ? () => answer({ choice: 'submit' }) : undefined}
          />
        )}
        {inputFold && textAnswer && (
          <Fold label={inputFold} holdsInput={hasText}>
            {textAnswer}
          </Fold>
        )}
      </div>
      <div class="answering">
        {problem && (
          <div class="problem" role="alert">
            {revealed(problem)}
          </div>
        )}
        {!inputFold && textAnswer}
        <div class="choices">
          {suggestions.map((text) => (
            <AnswerButton
              key={text}
              class="secondary"
              enabled={enabled}
              onPress={() => answer({ text, choice: undefined })}
            >
              {revealed(text)}
            </AnswerButton>
          ))}
          {choices.map(({ id: choice, label, persists, declines }, index) => (
            <AnswerButton
              key={choice}
              class={
                persists
                  ? 'secondary persists'
                  : index === 0 && !declines && !isOptions
                    ? 'primary'
                    : 'secondary'
              }
              title={persists ? t('This choice is remembered') : undefined}
              enabled={enabled && (!expired || declines === true)}
              onPress={() => answer({ choice })}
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
        {prompt.needsControl && chosen && <div>{t('Your answer: {0}', revealed(chosen.label))}</div>}
        {prompt.needsControl && (
          <AnswerButton
            class="primary"
            enabled={enabled && (hasText || chosen !== undefined)}
            onPress={() => answer({}, true)}
          >
            {t('Take control and answer')}
          </AnswerButton>
        )}
      </div>
    </div>
  );
}

function Question({ text }: { text: string }): VNode {
  const [line = ''] = text.split('\n', 1);
  const headline = line.length > HEADLINE_LENGTH ? '' : line;
  return (
    <div class="question">
      <Icon name="shield" />
      <div>
        <strong>{headline}</strong>
        {text.slice(headline.length)}
      </div>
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
