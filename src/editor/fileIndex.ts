import * as vscode from 'vscode';

const REFRESH_AFTER = 10_000;
const DROP_AFTER = 15 * 60_000;
const MAX_FILES = 200_000;
const EARLY_FILES = 200;

interface Index {
  readonly uris: Map<string, vscode.Uri>;
  readonly search: (query: string) => string[];
}

let cached: { index: Promise<Index>; listedAt: number; isListed: boolean } | undefined;
let dropTimer: NodeJS.Timeout | undefined;

/** The workspace's files. Listing a large one takes a second, so an old list serves while a new one is made. */
function currentIndex(): Promise<Index> {
  clearTimeout(dropTimer);
  dropTimer = setTimeout(() => (cached = undefined), DROP_AFTER).unref();
  if (cached && Date.now() - cached.listedAt < REFRESH_AFTER) return cached.index;
  const index = listFiles();
  const entry = (cached = {
    index: cached?.index ?? index,
    listedAt: Date.now(),
    isListed: cached?.isListed ?? false,
  });
  index.then(
    () => Object.assign(entry, { index, isListed: true }),
    () => (cached = undefined),
  );
  return entry.index;
}

/** `asRelativePath` is slow by the thousand, and a lone folder needs none of its search. */
function relativePaths(): (uri: vscode.Uri) => string {
  const [folder, another] = vscode.workspace.workspaceFolders ?? [];
  if (!folder || another) return (uri) => vscode.workspace.asRelativePath(uri);
  const { length } = folder.uri.path.replace(/\/?$/, '/');
  return ({ path }) => path.slice(length);
}

async function listFiles(glob = '**/*', limit = MAX_FILES): Promise<Index> {
  const excluded = ['files', 'search'].flatMap((section) =>
    Object.entries(vscode.workspace.getConfiguration(section).get('exclude', {})),
  );
  // A glob cannot nest braces.
  const patterns = excluded.flatMap(([pattern, on]) =>
    on === true && !pattern.includes('{') ? pattern : [],
  );
  const files = await vscode.workspace.findFiles(glob, `{${patterns.join(',')}}`, limit);
  const { fileSearch } = await import('../chat/fileSearch');
  const pathOf = relativePaths();
  const uris = new Map(files.map((uri) => [pathOf(uri), uri]));
  return { uris, search: fileSearch([...uris.keys()].sort((a, b) => a.length - b.length)) };
}

/** Until the first list is made, files whose names hold the query stand in for it. */
export async function completeFile(query: string): Promise<string[]> {
  const early =
    cached?.isListed || !/^[\w.-]*$/.test(query)
      ? []
      : (await listFiles(`**/${query && '*'}${query}*`, EARLY_FILES)).search(query);
  const index = currentIndex();
  return early.length > 0 ? early : (await index).search(query);
}

export const indexedFile = async (path: string): Promise<vscode.Uri | undefined> =>
  (await currentIndex()).uris.get(path);
