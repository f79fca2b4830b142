import MarkdownIt, { type Env, type Token } from 'markdown-it';
import { blockMath, inlineMath } from './mathRules';

/** Emphasis can nest without bound; past this depth its text is kept and its markup is not. */
const MAX_DEPTH = 100;

/** The parser pads short table rows, so a small source could make a huge table. */
const MAX_FILLER_CELLS = 5_000;

const parser = new MarkdownIt({ html: false, linkify: true });
// The inline rule still links "https://…". This one would also take "app.py" for a site in Paraguay.
parser.core.ruler.disable('linkify');
parser.inline.ruler.before('escape', 'math', inlineMath);
parser.block.ruler.before('fence', 'math', blockMath, { alt: ['paragraph', 'reference'] });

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
