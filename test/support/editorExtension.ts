import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Packages the folder as a throwaway extension, with `entry` bundled as its code. Returns the package's path. */
export async function packageExtension(cwd, entry, manifest) {
  mkdirSync(cwd, { recursive: true });
  if (entry)
    await build({
      entryPoints: [entry],
      outfile: join(cwd, 'main.js'),
      bundle: true,
      platform: 'node',
      external: ['vscode'],
    });
  const code = entry && { main: 'main.js', activationEvents: ['onStartupFinished'] };
  writeFileSync(
    join(cwd, 'package.json'),
    JSON.stringify({
      publisher: 'test',
      version: '0.0.1',
      engines: { vscode: '^1.101.0' },
      ...code,
      ...manifest,
    }),
  );
  const packagePath = `${cwd}.vsix`;
  const { log, warn } = console;
  Object.assign(console, { log() {}, warn() {} });
  await createVSIX({
    cwd,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  }).finally(() => Object.assign(console, { log, warn }));
  return packagePath;
}
