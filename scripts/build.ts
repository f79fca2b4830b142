/** Bundles the host and the page into `dist`, with the licences of what went in. */
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const debug = process.argv.includes('--debug');
const shared = {
  bundle: true,
  minify: !debug,
  sourcemap: debug,
  metafile: true,
  legalComments: 'none',
  logLevel: 'warning',
} satisfies BuildOptions;

/** Host modules that load on first use. Each is a bundle of its own, so it shares no state with the rest. */
const LAZY = ['demo/server', 'chat/fileSearch'];
const lazyModules: Plugin = {
  name: 'lazy-modules',
  setup: (plugin) =>
    plugin.onResolve({ filter: new RegExp(`^\\.\\./(${LAZY.join('|')})$`) }, ({ path }) => ({
      path: `${path.slice(1)}.js`,
      external: true,
    })),
};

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

async function main(): Promise<void> {
  await rm('dist', { recursive: true, force: true });
  const results = await Promise.all([
    build({
      ...shared,
      entryPoints: ['src/extension.ts', ...LAZY.map((module) => `src/${module}.ts`)],
      plugins: [lazyModules],
      supported: { 'dynamic-import': false },
      outdir: 'dist',
      platform: 'node',
      target: 'node22',
      external: ['vscode'],
    }),
    build({
      ...shared,
      entryPoints: ['webview/main.tsx'],
      outdir: 'dist/page',
      format: 'esm',
      target: 'chrome134',
      splitting: true,
      chunkNames: 'chunks/[name]-[hash]',
      loader: { '.ttf': 'file' },
    }),
  ]);
  await writeFile('dist/THIRD-PARTY-NOTICES.txt', await notices(results.map(({ metafile }) => metafile)));
}

void main();
