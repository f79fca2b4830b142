import { build } from 'esbuild';
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packageExtension } from '../test/support/editorExtension';

export const PEERS = ['streamdown', 'react-markdown', 'incremark'];
export const OUT = resolve('.vscode-test/bench');

export const buildPeers = (names = PEERS, outdir = join(OUT, 'peers')) =>
  build({
    entryPoints: names.map((name) => `bench/peers/${name}.tsx`),
    outdir,
    bundle: true,
    minify: true,
    splitting: true,
    format: 'esm',
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
    loader: { '.woff': 'empty', '.woff2': 'empty', '.ttf': 'empty' },
    logLevel: 'error',
  });

/** Returns the path of the minimal Streamdown extension's package. */
export async function packagePeerExtension() {
  const cwd = join(OUT, 'extension');
  await buildPeers(['streamdown'], join(cwd, 'page'));
  cpSync('media/view.svg', join(cwd, 'view.svg'));
  const contributes = {
    viewsContainers: { activitybar: [{ id: 'peer', title: 'Peer', icon: 'view.svg' }] },
    views: { peer: [{ type: 'webview', id: 'peer.chat', name: 'Peer' }] },
  };
  return packageExtension(cwd, 'bench/peers/extension.ts', { name: 'peer', contributes });
}
