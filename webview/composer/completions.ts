import type { CommandInfo } from '../../src/messages';

export interface Completion {
  readonly label: string;
  readonly detail?: string;
  /** What the text before the caret becomes. */
  readonly text: string;
  /** The workspace file that it attaches. */
  readonly file?: string;
}

export interface Offer {
  readonly items: readonly Completion[];
  /** Enter takes the highlighted item; otherwise it sends what is typed. */
  readonly takesEnter: boolean;
  readonly usage?: string;
}

export const NO_OFFER: Offer = { items: [], takesEnter: false };

/** What follows an "@" that starts a word and reaches the caret. */
export const mentionIn = (beforeCaret: string): string | undefined =>
  /(?:^|\s)[@＠]([^\s@]*)$/.exec(beforeCaret.slice(-300))?.[1];

export function fileOffer(beforeCaret: string, mention: string, paths: readonly string[]): Offer {
  const start = beforeCaret.slice(0, -mention.length - 1);
  const items = paths.map((file) => {
    const folderEnd = file.lastIndexOf('/');
    return {
      label: file.slice(folderEnd + 1),
      detail: file.slice(0, Math.max(folderEnd, 0)),
      text: `${start}@${file} `,
      file,
    };
  });
  return { items, takesEnter: true };
}

export function commandOffer(line: string, commands: readonly CommandInfo[]): Offer {
  const [, typed, args] = /^[/／](\S*)(?:[^\S\n]+(.*))?$/.exec(line) ?? [];
  if (typed === undefined) return NO_OFFER;
  const word = typed.normalize('NFKC').toLowerCase();
  const exact = commands.find(({ names }) => names.includes(word));
  if (args === undefined) {
    const others = commands.filter(
      (command) => command !== exact && command.names.some((name) => name.startsWith(word)),
    );
    const listed = [...(exact ? [exact] : []), ...others.sort((a, b) => a.name.localeCompare(b.name))];
    return {
      items: listed.map(({ name, summary }) => ({ label: `/${name}`, detail: summary, text: `/${name} ` })),
      takesEnter: !exact,
    };
  }
  if (!exact) return NO_OFFER;
  const items = exact.completions
    .filter((each) => each !== args && each.toLowerCase().startsWith(args.toLowerCase()))
    .map((each) => ({ label: each, text: `/${exact.name} ${each}` }));
  return { items, takesEnter: false, usage: `/${exact.name} ${exact.usage ?? ''} — ${exact.summary}` };
}
