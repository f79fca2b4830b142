/** The JavaScript that each side really loads at start. */
import { statSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { VSIX } from '../scripts/vscode';
import { pause, table } from './report';
import { openStage } from './stage';

const kilobytes = (paths) => paths.reduce((sum, path) => sum + statSync(path).size / 1000, 0);

function hostFiles() {
  const load = Module._load;
  Module._load = (name, ...rest) => (name === 'vscode' ? {} : load(name, ...rest));
  const require = createRequire(resolve('package.json'));
  require('./dist/extension.js');
  Module._load = load;
  return Object.keys(require.cache).filter((path) => path.startsWith(resolve('dist')));
}

export default async function run() {
  const stage = await openStage();
  const panel = await stage.panel();
  panel.presenter.start();
  await pause(500);
  const urls = await panel.page.evaluate(() =>
    performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname),
  );
  await panel.close();
  await stage.close();

  const row = table('Size (KB)', 'What', 'Size', 'Limit');
  row(
    'JavaScript that the page loads at start',
    kilobytes(urls.filter((url) => url.endsWith('.js')).map((url) => `dist${url}`)),
    300,
  );
  row('JavaScript that the host loads at start', kilobytes(hostFiles()), 200);
  row('The `.vsix`', kilobytes([VSIX]), 3000);
}
