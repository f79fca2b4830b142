import type { StateBlock, StateInline } from 'markdown-it';

const MAX_INLINE_LENGTH = 2_000;
const MAX_BLOCK_LINES = 200;
/** A lone dollar follows Pandoc's rule, so that "$5 and $10" stays text. */
const INLINE = /^(?:\$\$([^$]+)\$\$|\$(?![\s$])((?:[^$\\\n`]|\\.)+?)(?<!\s)\$(?!\w)|\\\((.+?)\\\))/;

export function inlineMath(state: StateInline, silent: boolean): boolean {
  const { src, pos, posMax } = state;
  if (src[pos] !== '$' && !src.startsWith('\\(', pos)) return false;
  const [whole, display, dollar, bracket] =
    INLINE.exec(src.slice(pos, Math.min(posMax, pos + MAX_INLINE_LENGTH))) ?? [];
  if (!whole) return false;
  if (!silent)
    Object.assign(state.push('math', '', 0), {
      content: display ?? dollar ?? bracket,
      markup: whole,
      block: display !== undefined,
    });
  state.pos += whole.length;
  return true;
}

/** `$$` or `\[` on a line of its own, up to its closing line. It never reaches across a blank line. */
export function blockMath(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const lineAt = (line: number): string =>
    state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]).trimEnd();
  const opening = lineAt(start);
  if (opening !== '$$' && opening !== '\\[') return false;
  const closing = opening === '$$' ? '$$' : '\\]';
  for (let line = start + 1; line < Math.min(end, start + MAX_BLOCK_LINES); line++) {
    if (state.isEmpty(line) || (state.sCount[line] ?? 0) < state.blkIndent) return false;
    if (lineAt(line) !== closing) continue;
    if (silent) return true;
    const content = state.getLines(start + 1, line, state.blkIndent, false);
    Object.assign(state.push('math', '', 0), {
      content,
      markup: `${opening}\n${content}\n${closing}`,
      map: [start, line + 1],
    });
    state.line = line + 1;
    return true;
  }
  return false;
}
