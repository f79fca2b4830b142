import * as vscode from 'vscode';

const LIFETIME = 30_000;
const MAX_FILES = 200_000;

interface Index {
  readonly uris: Map<string, vscode.Uri>;
  readonly search: (query: string) => string[];
}

let index: Promise<Index> | undefined;

/** The workspace's files, listed when an "@" needs them and dropped soon after. */
function currentIndex(): Promise<Index> {
  if (!index) setTimeout(() => (index = undefined), LIFETIME).unref();
  return (index ??= listFiles());
}

async function listFiles(): Promise<Index> {
  const excluded = ['files', 'search'].flatMap((section) =>
    Object.entries(vscode.workspace.getConfiguration(section).get('exclude', {})),
  );
  // A glob cannot nest braces.
  const patterns = excluded.flatMap(([pattern, on]) =>
    on === true && !pattern.includes('{') ? pattern : [],
  );
  const files = await vscode.workspace.findFiles('**/*', `{${patterns.join(',')}}`, MAX_FILES);
  const { fileSearch } = await import('../chat/fileSearch');
  const uris = new Map(files.map((uri) => [vscode.workspace.asRelativePath(uri), uri]));
  return { uris, search: fileSearch([...uris.keys()].sort((a, b) => a.length - b.length)) };
}

export const completeFile = async (query: string): Promise<string[]> => (await currentIndex()).search(query);

export const indexedFile = async (path: string): Promise<vscode.Uri | undefined> =>
  (await currentIndex()).uris.get(path);
