/** Runs the suites named on the command line, or all of them, and prints Markdown tables. */
import { cpus } from 'node:os';
import editor from './editor';
import host from './host';
import page from './page';
import { REPEATS } from './report';
import size from './size';
import streaming from './streaming';

const SUITES = { streaming, page, host, editor, size };

async function main(names) {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, median of ${REPEATS}`);
  for (const name of names) {
    if (!SUITES[name])
      throw new Error(`There is no suite "${name}". The suites are: ${Object.keys(SUITES).join(', ')}.`);
    await SUITES[name]();
  }
}

void main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES));
