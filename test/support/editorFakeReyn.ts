/** Stands in for the `reyn` program: serves the demo on the port that it is given, and prints Reyn's start-up line. */
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { demoScript } from '../../src/demo/script';
import { reynRoutes } from '../../src/demo/server';
import { ScriptedSession } from '../../src/demo/session';

const args = process.argv.slice(2);
const session = new ScriptedSession({
  script: demoScript,
  pace: { chunk: 40, milliseconds: 5 },
  lag: () => 10,
});
writeFileSync('started.json', JSON.stringify({ args, pid: process.pid }));
console.log(`reyn web: open http://127.0.0.1:${args.at(-1)}/?token=local-token-4242`);
createServer(reynRoutes(session, 'local-token-4242')).listen(Number(args.at(-1)), '127.0.0.1');
