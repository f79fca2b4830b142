/** An extension that shares the extension host, and writes down what that process holds when asked. */
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as vscode from 'vscode';

export function activate() {
  setFlagsFromString('--expose-gc');
  vscode.commands.registerCommand('probe.sample', () => {
    runInNewContext('gc')();
    const sample = {
      hostHeap: process.memoryUsage().heapUsed / 2 ** 20,
      hostHandles: process.getActiveResourcesInfo().length,
    };
    writeFileSync(
      `${vscode.workspace.workspaceFolders[0].uri.fsPath}/../sample.json`,
      JSON.stringify(sample),
    );
  });
}
