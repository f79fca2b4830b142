import type { Edit, Row, RowState } from '../conversation/rows';
import { oneLine } from '../conversation/text';
import { asNumber, asObject, asString, asStrings, asText, type JsonObject } from '../json';

const FILE_TOOLS = new Set(['read_file', 'write_file', 'edit_file', 'delete_file']);

/** What a call's arguments say about it: its headline, the file it touches, and how. */
export function callFacts(tool: string, rawArgs: unknown): Pick<Row, 'subject' | 'file' | 'edit'> {
  const args = asObject(rawArgs);
  const path = asString(args.path);
  if (path === undefined || !FILE_TOOLS.has(tool)) return { subject: subjectOf(args) };
  const skipped = asNumber(args.offset);
  return { subject: path, file: { path, line: skipped && skipped + 1 }, edit: editOf(tool, args) };
}

function subjectOf(args: JsonObject): string {
  if (Array.isArray(args.argv)) return asStrings(args.argv).map(shellWord).join(' ');
  const whole = asStrings([args.command, args.pattern, args.query, args.url, args.path]);
  return whole.length > 0 ? whole.join(' ') : oneLine(asText(Object.values(args)[0]), 80);
}

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

function editOf(tool: string, args: JsonObject): Edit | undefined {
  if (tool === 'edit_file') {
    return {
      type: 'replace',
      before: asText(args.old_string),
      after: asText(args.new_string),
      all: args.replace_all === true,
    };
  }
  if (tool === 'write_file') return { type: 'write', after: asText(args.content) };
  return tool === 'delete_file' ? { type: 'delete' } : undefined;
}

/** A command that fails is still a completed call; only its result tells. */
export function resultState(result: unknown): RowState {
  if (typeof result === 'string') {
    // History keeps the model's view, with the exit code in YAML front matter.
    const frontMatter = result.startsWith('---\n') ? result.slice(0, result.indexOf('\n---', 3) + 1) : '';
    return /^returncode: -?[1-9]/m.test(frontMatter) ? 'failed' : 'done';
  }
  const { status, returncode } = asObject(result);
  if (status === 'cancelled') return 'cancelled';
  return status === 'error' || status === 'timeout' || status === 'denied' || asNumber(returncode)
    ? 'failed'
    : 'done';
}

/** The line that an edit landed on, from the numbered preview in its result. */
export function editedLine(result: unknown, edit: Edit | undefined): number | undefined {
  if (edit?.type !== 'replace') return undefined;
  const [firstLine = ''] = edit.after.trim().split('\n', 1);
  const line = asText(asObject(result).preview)
    .split('\n')
    .find((row) => row.includes(firstLine));
  return Number.parseInt(line ?? '', 10) || undefined;
}
