import { StringStream } from '@codemirror/streamparser';
import type { ComponentChild } from 'preact';
import { Groups } from './groups';
import type { Grammar } from './languages';

const MAX_LINE_LENGTH = 2_000;
const INDENT = 2;

const COLOURS = new Map(
  Object.entries({
    keyword: 'keyword modifier tag tagName meta header',
    string: 'string string-2 string.special',
    number: 'number atom bool null',
    comment: 'comment',
    type: 'type typeName builtin variable-3 attribute attributeName variableName.standard',
    added: 'positive inserted',
    removed: 'negative deleted',
  }).flatMap(([colour, styles]) => styles.split(' ').map((style) => [style, colour] as const)),
);

/** Colours code that grows at its end. Each whole line is read once, from the state that the last left. */
export class Highlighter {
  #lines = lineGroups();
  /** The whole lines read so far. */
  #read = '';
  #state: unknown;

  constructor(private readonly grammar: Grammar | undefined) {
    this.#state = grammar?.startState?.(INDENT);
  }

  draw(code: string): ComponentChild[] {
    // The parser ends an unfinished last line too, so that line is never taken as whole.
    const wholeLines = code.length > 1 ? code.lastIndexOf('\n', code.length - 2) + 1 : 0;
    if (wholeLines < this.#read.length || !code.startsWith(this.#read)) {
      this.#lines = lineGroups();
      this.#read = '';
      this.#state = this.grammar?.startState?.(INDENT);
    }
    for (const line of code.slice(this.#read.length, wholeLines).split('\n').slice(0, -1))
      this.#lines.add(this.#line(line, '\n', this.#state));
    this.#read = code.slice(0, wholeLines);
    const last = code.slice(wholeLines);
    const ending = last.endsWith('\n') ? '\n' : '';
    return this.#lines.with([this.#line(ending ? last.slice(0, -1) : last, ending, this.#copyOfState())]);
  }

  #line(line: string, ending: string, state: unknown): ComponentChild {
    const { grammar } = this;
    if (!line) grammar?.blankLine?.(state, INDENT);
    if (!grammar || !line || line.length > MAX_LINE_LENGTH) return line + ending;
    const pieces: ComponentChild[] = [];
    const stream = new StringStream(line, 4, INDENT);
    let [drawn, colour]: [number, string | undefined] = [0, undefined];
    const drawTo = (end: number): void => {
      if (end > drawn)
        pieces.push(colour ? <span class={colour}>{line.slice(drawn, end)}</span> : line.slice(drawn, end));
      drawn = end;
    };
    // A grammar may take a few steps that only change its state.
    for (let idle = 0; !stream.eol() && idle < 10; stream.start = stream.pos) {
      const style = grammar.token(stream, state) ?? '';
      idle = stream.pos > stream.start ? 0 : idle + 1;
      const next = COLOURS.get(style) ?? COLOURS.get(style.split(' ', 1)[0] ?? '');
      if (next === colour) continue;
      drawTo(stream.start);
      colour = next;
    }
    if (colour) drawTo(line.length);
    pieces.push(line.slice(drawn) + ending);
    return pieces;
  }

  #copyOfState(): unknown {
    const state = this.#state;
    if (this.grammar?.copyState) return this.grammar.copyState(state);
    if (typeof state !== 'object' || state === null) return state;
    return Object.fromEntries(
      Object.entries(state).map(([name, value]) => [name, Array.isArray(value) ? value.slice() : value]),
    );
  }
}

const lineGroups = (): Groups =>
  new Groups((children, key, full) => (
    <span key={key} class={full ? 'lines full' : 'lines'}>
      {children}
    </span>
  ));
