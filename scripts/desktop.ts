/** Runs the extension-host suite in a desktop VS Code, which it downloads. */
import { runTests } from '@vscode/test-electron';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildHostSuite } from './hostSuite';

void buildHostSuite().then((extensionTestsPath) =>
  runTests({
    extensionDevelopmentPath: resolve('.'),
    extensionTestsPath,
    launchArgs: [mkdtempSync(join(tmpdir(), 'reyn-')), '--disable-extensions', '--disable-workspace-trust'],
  }),
);
