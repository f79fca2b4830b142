import type { Edit } from './rows';

export interface Sides {
  readonly before: string;
  readonly after: string;
  /** They are the whole file, not only what the call names. */
  readonly whole: boolean;
}

/** The two sides of an edit, set in the file's present text when that leaves no doubt. */
export function sidesOf(edit: Edit, applied: boolean, file: string | undefined): Sides {
  if (edit.type === 'delete') return { before: file ?? '', after: '', whole: !applied && file !== undefined };
  if (edit.type === 'write')
    return { before: applied ? '' : (file ?? ''), after: edit.after, whole: !applied && file !== undefined };
  const [present, other] = applied ? [edit.after, edit.before] : [edit.before, edit.after];
  const pieces = present && file !== undefined ? file.split(present) : [];
  const isSure = pieces.length === 2 || (pieces.length > 2 && edit.all && !applied);
  if (!isSure || file === undefined) return { before: edit.before, after: edit.after, whole: false };
  const changed = pieces.join(other);
  return { before: applied ? changed : file, after: applied ? file : changed, whole: true };
}
