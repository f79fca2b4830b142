import MarkdownIt, { type Env, type StateBlock, type Token } from 'markdown-it';
import { blockMath, inlineMath } from './mathRules';

/** Emphasis can nest without bound; past this depth its text is kept and its markup is not. */
const MAX_DEPTH = 100;

/** The parser drops all that follows a block at level 100, so quotes and lists stop short of it. */
const MAX_BLOCK_LEVEL = 90;

/** The parser pads short table rows, so a small source could make a huge table. */
const MAX_FILLER_CELLS = 5_000;

const parser = new MarkdownIt({ html: false, linkify: true });
// The inline rule still links "https://…". This one would also take "app.py" for a site in Paraguay.
parser.core.ruler.disable('linkify');
parser.inline.ruler.before('escape', 'math', inlineMath);
parser.block.ruler.before('fence', 'math', blockMath, { alt: ['paragraph', 'reference'] });
parser.block.ruler.before('table', 'tooDeep', tooDeep);

/** Takes a line that is nested too deeply as a paragraph, with its further markers as text. */
function tooDeep(state: StateBlock, line: number): boolean {
  if (state.level < MAX_BLOCK_LEVEL) return false;
  state.line = line + 1;
  state.push('paragraph_open', 'p', 1);
  const content = state.getLines(line, state.line, state.blkIndent, false).trim();
  Object.assign(state.push('inline', '', 0), { content, children: [] });
  state.push('paragraph_close', 'p', -1);
  return true;
}

export interface Node {
  readonly token: Token;
  readonly children: Node[];
}

export interface Parsed {
  readonly blocks: Node[];
  readonly definesLinks: boolean;
}

export function parse(source: string): Parsed {
  const env: Env = { tableCellBudget: MAX_FILLER_CELLS };
  return {
    blocks: nest(parser.parse(source, env)),
    definesLinks: Object.keys(env.references ?? {}).length > 0,
  };
}

export const languageOf = ({ info }: Token): string =>
  parser.utils.unescapeAll(info).trim().split(/\s/, 1)[0] ?? '';

/** Turns a flat list of opening and closing tokens into a tree. */
function nest(tokens: readonly Token[]): Node[] {
  const root: Node[] = [];
  const parents: Node[][] = [];
  let siblings = root;
  for (const token of tokens) {
    if (token.nesting === -1) {
      siblings = parents.pop() ?? root;
    } else if (token.nesting === 0) {
      siblings.push({ token, children: token.children ? nest(token.children) : [] });
    } else if (parents.push(siblings) <= MAX_DEPTH) {
      const children: Node[] = [];
      siblings.push({ token, children });
      siblings = children;
    }
  }
  return root;
}
