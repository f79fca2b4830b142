import { closest, distance } from 'fastest-levenshtein';
import type { SlashCommand } from './connection';

export interface SlashLine {
  readonly name: string;
  readonly args: string;
}

/** The command in a line, or nothing when the line is a message, as one that starts with a path is. */
export function parseSlash(line: string): SlashLine | undefined {
  const [, word, args = ''] = /^[\s\p{Cf}]*[/／](\S*)\s*([^]*)$/u.exec(line) ?? [];
  if (word === undefined) return undefined;
  const name = word
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .toLowerCase();
  const isPathOrComment = /[/.]./.test(name) || /^[/*]/.test(name);
  return isPathOrComment ? undefined : { name, args: args.trim() };
}

/** Whether the line is `/answer`, or a slip for it. Its argument may be a secret. */
export function isAnswerLine(line: string): boolean {
  const name = parseSlash(line)?.name ?? '';
  return name.length <= 8 && distance(name, 'answer') <= 2;
}

export const withoutAnswers = (draft: string): string =>
  draft
    .split('\n')
    .filter((line) => !isAnswerLine(line))
    .join('\n');

export const findCommand = (commands: readonly SlashCommand[], name: string): SlashCommand | undefined =>
  commands.find((command) => command.name === name || command.aliases?.includes(name));

export function suggestCommand(commands: readonly SlashCommand[], name: string): string | undefined {
  if (!name || name.length > 40) return undefined;
  const names = commands.filter(({ hidden }) => !hidden).map((command) => command.name);
  const letters = (word: string): string => [...word].sort().join('');
  const near =
    names.find((each) => letters(each) === letters(name) || each.startsWith(name)) ?? closest(name, names);
  return near.startsWith(name) || distance(name, near) <= 2 ? near : undefined;
}

/** The first word of the arguments, and the rest. */
export function splitWord(args: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^(\S*)\s*([^]*)$/.exec(args) ?? [];
  return [word, rest];
}
