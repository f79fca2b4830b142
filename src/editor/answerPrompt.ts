import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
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
  const answer = await askFor(prompt);
  if (answer === 'panel') return workbench.reveal(open);
  if (!answer) return;
  await open.chat.answer(prompt.id, answer);

  const { needsControl, problem } = open.chat.conversation.prompts.get(prompt.id) ?? {};
  if (!problem) return;
  if (!needsControl) return showError(problem);
  if (await vscode.window.showWarningMessage(problem, t('Take control and answer')))
    await open.chat.answer(prompt.id, answer, true);
}

async function askFor(prompt: Prompt): Promise<Answer | 'panel' | undefined> {
  const title = revealed(prompt.question);
  const detail = revealed(prompt.detail ?? '');
  const needsForm = prompt.fields?.some(({ required }) => required) === true;
  const answers = [
    ...prompt.choices
      .filter(({ declines }) => declines || !needsForm)
      .map(({ id, label, persists }) => ({
        label: revealed(label),
        description: persists ? t('is remembered') : undefined,
        value: { choice: id },
      })),
    ...(prompt.suggestions ?? []).map((text) => ({ label: revealed(text), value: { text } })),
  ];
  if (answers.length > 0 || !prompt.input) {
    // The first item answers nothing, so an Enter that is still held down grants nothing.
    const chosen = await pick<Answer | 'panel' | 'type'>(title, [
      { label: t('Read it in the panel'), value: 'panel' },
      ...answers,
      ...(prompt.input ? [{ label: t('Type an answer…'), value: 'type' as const }] : []),
    ]);
    if (chosen !== 'type') return chosen;
  }
  const text = await vscode.window.showInputBox({
    title: safeMessage(title),
    prompt: safeMessage(detail),
    password: prompt.input === 'secret',
    ignoreFocusOut: true,
  });
  return text ? { text } : undefined;
}
