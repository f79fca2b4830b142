import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { isFieldSecret, isTextSecret, shownAnswer, type AnswerDraft } from '../conversation/answerDraft';
import type { Answer, Prompt } from '../conversation/prompts';
import { revealed } from '../conversation/text';
import { pick, showError } from './dialogs';
import { safeMessage } from './safeText';
import type { Workbench } from './workbench';

/** "Answer Prompt…": answers a pending prompt of any chat from the keyboard. */
export async function answerPrompt(workbench: Workbench): Promise<void> {
  const pending = workbench.chats.all.flatMap((open) =>
    [...open.chat.conversation.prompts.values()].map((prompt) => ({ open, prompt })),
  );
  if (pending.length === 0) throw new Error(t('No prompt is waiting for an answer.'));
  const items = pending.map((value) => ({
    label: revealed(value.prompt.question),
    description: value.open.title,
    value,
  }));
  const chosen = pending.length === 1 ? pending[0] : await pick(t('Answer which prompt?'), items);
  if (!chosen) return;

  const { open, prompt } = chosen;
  // A quick pick cuts long text off, so the panel shows the whole prompt beside it.
  await workbench.reveal(open, true);
  const { chat } = open;
  const draft = (): AnswerDraft => chat.answerDrafts.get(prompt.id)?.draft ?? {};
  const answer = await askFor(prompt, draft());
  if (answer === 'panel') return workbench.reveal(open);
  if (!answer) return;
  const isSecret = 'text' in answer && answer.secret;
  if ('text' in answer && !isSecret && !chat.conversation.prompts.has(prompt.id)) chat.giveBack(answer.text);

  const outcome = await chat.answer(prompt.id, answer);
  if (outcome.type === 'refused') return showError(chat.conversation.mask.text(outcome.problem));
  if (outcome.type !== 'needsControl') return;
  if (!(await vscode.window.showWarningMessage(outcome.problem, t('Take control and answer')))) return;
  // The card may have been changed since. It never holds a secret that was typed here.
  const shown = isSecret ? answer : shownAnswer(prompt, draft());
  if (shown) await chat.answer(prompt.id, shown, true);
  else await workbench.reveal(open);
}

async function askFor(prompt: Prompt, draft: AnswerDraft): Promise<Answer | 'panel' | undefined> {
  const title = revealed(prompt.question);
  const detail = revealed(prompt.detail ?? '');
  const secret = isTextSecret(prompt, draft);
  // Only the card holds a secret field's value.
  const needsForm = prompt.fields?.some((field) => field.required || isFieldSecret(field, draft)) === true;
  const answers = [
    ...prompt.choices
      .filter(({ declines }) => declines || !needsForm)
      .map(({ id, label, persists }) => ({
        label: revealed(label),
        description: persists ? t('is remembered') : undefined,
        value: { choice: id, values: draft.values, secrets: draft.secrets },
      })),
    ...(prompt.suggestions ?? []).map((text) => ({ label: revealed(text), value: { text, secret } })),
  ];
  if (answers.length > 0 || !prompt.input) {
    // The first item answers nothing, so an Enter that is still held down grants nothing.
    const chosen = await pick<Answer | 'panel' | 'type'>(title, [
      { label: t('Read it in the panel'), value: 'panel' },
      ...answers,
      ...(prompt.input ? [{ label: prompt.inputFold ?? t('Type an answer…'), value: 'type' as const }] : []),
    ]);
    if (chosen !== 'type') return chosen;
  }
  const text = await vscode.window.showInputBox({
    title: safeMessage(title),
    prompt: safeMessage(detail),
    password: secret,
    value: draft.text,
    ignoreFocusOut: true,
  });
  return text ? { text, secret } : undefined;
}
