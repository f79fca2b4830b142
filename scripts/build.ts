/** Bundles the host and the page into `dist`, with the licences of what went in. */
import { build, type BuildOptions, type Metafile } from 'esbuild';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const debug = process.argv.includes('--debug');
const shared = {
  bundle: true,
  format: 'esm',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  minify: !debug,
  sourcemap: debug,
  metafile: true,
  legalComments: 'none',
  logLevel: 'warning',
} satisfies BuildOptions;

async function notices(metafiles: readonly Metafile[]): Promise<string> {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((output) => Object.keys(output.inputs)),
  );
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const sections = [...folders].sort().map(async (folder) => {
    const { name, version, license } = JSON.parse(
      await readFile(join(folder, 'package.json'), 'utf8'),
    ) as Record<string, string>;
    const files = (await readdir(folder)).filter((file) => /^(?:licen[sc]e|notice|copying)/i.test(file));
    const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')));
    return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
  });
  return ['This extension bundles the following software.', ...(await Promise.all(sections))].join(
    `\n\n${'-'.repeat(78)}\n\n`,
  );
}

/** esbuild splits only ES modules, and VS Code is surest with CommonJS, so the split files are converted. */
async function buildHost(): Promise<Metafile> {
  const host = { platform: 'node', target: 'node22', outdir: 'dist' } as const;
  const { metafile } = await build({
    ...shared,
    ...host,
    entryPoints: ['src/extension.ts'],
    external: ['vscode'],
  });
  const entryPoints = Object.keys(metafile.outputs).filter((path) => path.endsWith('.js'));
  await build({
    ...shared,
    ...host,
    entryPoints,
    bundle: false,
    splitting: false,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    allowOverwrite: true,
  });
  return metafile;
}

async function buildPage(): Promise<Metafile> {
  const { metafile } = await build({
    ...shared,
    entryPoints: ['webview/main.tsx'],
    outdir: 'dist/page',
    target: 'chrome134',
    loader: { '.ttf': 'file' },
  });
  return metafile;
}

async function main(): Promise<void> {
  await rm('dist', { recursive: true, force: true });
  await writeFile(
    'dist/THIRD-PARTY-NOTICES.txt',
    await notices(await Promise.all([buildHost(), buildPage()])),
  );
}

void main();
