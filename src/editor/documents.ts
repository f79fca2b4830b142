import * as vscode from 'vscode';
import { safeFileName } from './safeText';

export const SCHEME = 'reyn';
const KEPT_DOCUMENTS = 20;

/** Read-only documents that exist in memory alone, so no server-given name ever reaches the disk. */
export class Documents implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  readonly #contents = new Map<string, Uint8Array>();
  #count = 0;

  add(name: string, content: string | Uint8Array): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${++this.#count}/${safeFileName(name)}` });
    this.#contents.set(uri.path, typeof content === 'string' ? Buffer.from(content) : content);
    for (const path of [...this.#contents.keys()].slice(0, -KEPT_DOCUMENTS)) this.#contents.delete(path);
    return uri;
  }

  /** Only bitmaps get a viewer; everything else, HTML and SVG included, opens as text. */
  async show(name: string, content: string | Uint8Array): Promise<void> {
    const uri = this.add(name, content);
    if (/\.(?:png|jpe?g|gif|webp)$/i.test(uri.path)) await vscode.commands.executeCommand('vscode.open', uri);
    else await vscode.commands.executeCommand('vscode.openWith', uri, 'default');
  }

  readFile(uri: vscode.Uri): Uint8Array {
    const content = this.#contents.get(uri.path);
    if (!content) throw vscode.FileSystemError.FileNotFound(uri);
    return content;
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: this.readFile(uri).length };
  }

  watch = (): vscode.Disposable => vscode.Disposable.from();
  readDirectory = (): [] => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
