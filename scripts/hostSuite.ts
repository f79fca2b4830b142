import { build } from 'esbuild';
import { resolve } from 'node:path';

/** Bundles the tests that run inside the extension host, and returns the bundle's path. */
export async function buildHostSuite(): Promise<string> {
  const outfile = resolve('.vscode-test', 'suite.js');
  await build({
    entryPoints: ['test/host/suite.ts'],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  return outfile;
}
