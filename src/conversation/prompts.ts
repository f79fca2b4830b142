export interface Choice {
  readonly id: string;
  readonly label: string;
  /** The choice outlives this prompt: "always", "never". */
  readonly persists?: boolean;
  /** A choice that refuses or dismisses; it needs no form filled in. */
  readonly declines?: boolean;
}

export interface Field {
  readonly name: string;
  readonly label: string;
  readonly description?: string;
  readonly type: 'text' | 'secret' | 'number' | 'integer' | 'boolean' | 'option' | 'json';
  readonly required: boolean;
  readonly options?: readonly string[];
  readonly initial?: string;
}

export interface Prompt {
  readonly id: string;
  readonly question: string;
  readonly detail?: string;
  readonly choices: readonly Choice[];
  /** Whether a typed answer is taken. */
  readonly input?: 'text' | 'secret';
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
  /** The last answer is kept, and lands once this client takes control. */
  readonly needsControl?: boolean;
}

export type Answer =
  { readonly choice: string; readonly values?: Readonly<Record<string, string>> } | { readonly text: string };

export const isExpired = (prompt: Prompt): boolean =>
  prompt.expiresAt !== undefined && prompt.expiresAt <= Date.now();

/** Whether the prompt, as shown, offers this answer. */
export function offers(prompt: Prompt, answer: Answer): boolean {
  if ('text' in answer) return prompt.input !== undefined && !isExpired(prompt);
  return prompt.choices.some((choice) => choice.id === answer.choice);
}
