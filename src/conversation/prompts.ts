import { asStrings, parseJson } from '../json';

export interface Choice {
  readonly id: string;
  readonly label: string;
  /** The choice outlives this prompt: "always", "never". */
  readonly persists?: boolean;
  /** A choice that refuses or dismisses; it needs no form filled in. */
  readonly declines?: boolean;
}

/** Every value is text, until the host reads it. That of `options` is a JSON list. */
export interface Field {
  readonly name: string;
  readonly label: string;
  readonly description?: string;
  readonly type: 'text' | 'lines' | 'number' | 'integer' | 'boolean' | 'option' | 'options' | 'json';
  /** It starts out masked. */
  readonly secret?: boolean;
  readonly required: boolean;
  readonly options?: readonly { readonly value: string; readonly label: string }[];
  readonly initial?: string;
  /** The label of the fold that it stands in. */
  readonly fold?: string;
  /** Once it is changed, it says what runs, and the prompt's `args` no longer do. */
  readonly editsArgs?: boolean;
}

export interface Prompt {
  readonly id: string;
  readonly question: string;
  readonly detail?: string;
  /** The arguments of the call that it asks about. */
  readonly args?: string;
  readonly choices: readonly Choice[];
  /** Whether a typed answer is taken. */
  readonly input?: 'text' | 'secret';
  /** The label of the fold that the answer box stands in. */
  readonly inputFold?: string;
  readonly suggestions?: readonly string[];
  readonly fields?: readonly Field[];
  readonly expiresAt?: number;
  /** Raised, but behind another prompt. It can be answered all the same. */
  readonly waiting?: boolean;
  /** The row of the one call whose edit this prompt asks for. */
  readonly editRow?: string;
  readonly sending?: boolean;
  /** Why the last answer did not land. */
  readonly problem?: string;
  /** An answer lands only once this client takes control. */
  readonly needsControl?: boolean;
}

/** `secrets` and `secret` say how the person has set a box, where that may differ from the prompt. */
export type Answer =
  | {
      readonly choice: string;
      readonly values?: Readonly<Record<string, string>>;
      readonly secrets?: Readonly<Record<string, boolean>>;
    }
  | { readonly text: string; readonly secret?: boolean };

export const chosenOptions = (value: string): string[] => asStrings(parseJson(value));

export const isExpired = (prompt: Prompt): boolean =>
  prompt.expiresAt !== undefined && prompt.expiresAt <= Date.now();

/** Whether the prompt, as shown, offers this answer. */
export function offers(prompt: Prompt, answer: Answer): boolean {
  if ('text' in answer) return prompt.input !== undefined && !isExpired(prompt);
  return prompt.choices.some((choice) => choice.id === answer.choice);
}
