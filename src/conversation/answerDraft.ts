/** What a prompt's card shows of the person's own input. The page, the host and the disk all read it this way. */
import { chosenOptions, type Answer, type Field, type Prompt } from './prompts';

export interface AnswerDraft {
  readonly text?: string;
  /** Whether the text is secret, once the person has switched its box. */
  readonly secret?: boolean;
  /** By field. One that is absent shows its initial value. */
  readonly values?: Readonly<Record<string, string>>;
  /** By field, for those that the person has switched. */
  readonly secrets?: Readonly<Record<string, boolean>>;
  /** The button that was pressed last, until text is typed. */
  readonly choice?: string;
}

/** A field can have any name, "constructor" included. */
const own = <Value>(byName: Readonly<Record<string, Value>> = {}, name: string): Value | undefined =>
  Object.hasOwn(byName, name) ? byName[name] : undefined;

export const isTextSecret = (prompt: Prompt, draft: AnswerDraft): boolean =>
  draft.secret ?? prompt.input === 'secret';

export const isFieldSecret = (field: Field, draft: AnswerDraft): boolean =>
  own(draft.secrets, field.name) ?? field.secret === true;

export const shownValue = (field: Field, draft: AnswerDraft): string =>
  own(draft.values, field.name) ?? field.initial ?? '';

export const isChanged = (field: Field, draft: AnswerDraft): boolean =>
  shownValue(field, draft) !== (field.initial ?? '');

/** A value in words: an option by its title. */
export function valueLabel({ type, options = [] }: Field, value: string): string {
  const labelOf = (chosen: string): string =>
    options.find((option) => option.value === chosen)?.label ?? chosen;
  return type === 'options' ? chosenOptions(value).map(labelOf).join(', ') : labelOf(value);
}

/** The draft as it may be kept. */
export function withoutSecrets(prompt: Prompt, draft: AnswerDraft): AnswerDraft {
  const open = (prompt.fields ?? []).filter(
    (field) => isChanged(field, draft) && !isFieldSecret(field, draft),
  );
  return {
    text: isTextSecret(prompt, draft) ? undefined : draft.text,
    secret: draft.secret,
    values: Object.fromEntries(open.map((field) => [field.name, shownValue(field, draft)])),
    secrets: draft.secrets,
    choice: draft.choice,
  };
}

/** The answer that the card shows now, if it shows one. */
export function shownAnswer(prompt: Prompt, draft: AnswerDraft): Answer | undefined {
  const { choice, values, secrets, text = '' } = draft;
  if (choice !== undefined) return { choice, values, secrets };
  return text.trim() ? { text, secret: isTextSecret(prompt, draft) } : undefined;
}

/** What was typed, secrets aside, as text for the composer. */
export function typedText(prompt: Prompt, draft: AnswerDraft): string {
  const kept = withoutSecrets(prompt, draft);
  const lines = (prompt.fields ?? [])
    .filter((field) => isChanged(field, kept) && shownValue(field, kept).trim())
    .map((field) => `${field.label}: ${valueLabel(field, shownValue(field, kept))}`);
  return [kept.text?.trim() ? kept.text : [], lines].flat().join('\n');
}
