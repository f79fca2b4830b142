import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { relativeTo } from '../chat/paths';
import { sidesOf } from '../conversation/edits';
import type { Row } from '../conversation/rows';
import { isOnThisMachine } from '../net/address';
import { pick } from './dialogs';
import type { Documents } from './documents';
import { safeFileName } from './safeText';
import type { Server } from './servers';

/** A server on another machine has other files, unless its `root` says that they are ours. */
const sharesFiles = (server: Server | undefined): boolean =>
  !server || server.root !== undefined || isOnThisMachine(server.url);

/** The workspace files that a server's path names; more than one only with several folders open. */
export async function workspaceFiles(server: Server | undefined, path: string): Promise<vscode.Uri[]> {
  const found: vscode.Uri[] = [];
  for (const folder of sharesFiles(server) ? (vscode.workspace.workspaceFolders ?? []) : []) {
    const relative = relativeTo(server?.root ?? folder.uri.fsPath, path);
    const uri = relative ? vscode.Uri.joinPath(folder.uri, relative) : undefined;
    const isFile =
      uri &&
      (await vscode.workspace.fs.stat(uri).then(
        ({ type }) => type & vscode.FileType.File,
        () => 0,
      ));
    if (uri && isFile) found.push(uri);
  }
  return found;
}

export async function openFile(
  server: Server | undefined,
  path: string,
  line: number | undefined,
): Promise<void> {
  const found = await workspaceFiles(server, path);
  if (found.length === 0) {
    throw new Error(
      sharesFiles(server)
        ? t(
            '{0} is not in this workspace. If the server sees the project under another folder, set its "root" in reyn.servers.',
            path,
          )
        : t(
            '{0} is on the server\'s machine. If this workspace holds the same files, set the server\'s "root" in reyn.servers.',
            path,
          ),
    );
  }
  const uri =
    found.length === 1
      ? found[0]
      : await pick(
          path,
          found.map((value) => ({ label: vscode.workspace.asRelativePath(value), value })),
        );
  const at = new vscode.Position(Math.max((line ?? 1) - 1, 0), 0);
  if (uri)
    await vscode.commands.executeCommand(
      'vscode.open',
      uri,
      line === undefined ? {} : { selection: new vscode.Range(at, at) },
    );
}

export async function showDiff(
  documents: Documents,
  server: Server | undefined,
  { edit, file, state }: Row,
): Promise<void> {
  if (!edit || !file) return;
  const [uri, another] = await workspaceFiles(server, file.path);
  const text =
    uri && !another
      ? await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { uri })
      : undefined;
  const { before, after, whole } = sidesOf(edit, state === 'done', text);
  const name = safeFileName(file.path);
  const title = whole ? t('{0} (edit)', name) : t('{0} (only the text in the call)', name);
  await vscode.commands.executeCommand(
    'vscode.diff',
    documents.add(name, before),
    documents.add(name, after),
    title,
  );
}

export async function openLink(href: string): Promise<void> {
  const protocol = URL.canParse(href) ? new URL(href).protocol : '';
  if (!['http:', 'https:', 'mailto:'].includes(protocol))
    throw new Error(t('Only web and mail links, and files in the workspace, can be opened.'));
  await vscode.env.openExternal(vscode.Uri.parse(new URL(href).href, true));
}
