/** Seeded text to stream. Prose is generated; code is this project's own source. */
import { readdirSync, readFileSync } from 'node:fs';

export const END = 'Finis.';
const WORDS =
  'the a request stream returns before after value server client parser handles each token when error state update retry because module function which that is not and of to in with cache window thread'.split(
    ' ',
  );
const SOURCE = readdirSync('src/reyn')
  .flatMap((file) => readFileSync(`src/reyn/${file}`, 'utf8').split('\n'))
  .filter((line) => !line.includes('```'));

let seed = Number(process.env.SEED ?? 1);
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const word = () => WORDS[random(WORDS.length)];
const marked = () =>
  [`**${word()}**`, `\`${word()}()\``, `*${word()}*`, `[${word()}](https://example.com/${word()})`][
    random(48)
  ] ?? word();
export const sentence = (length = 8 + random(10)) => `${times(length, marked).join(' ')}.`;
const code = (lines, from = random(SOURCE.length - lines)) =>
  `\`\`\`ts\n${SOURCE.slice(from, from + lines).join('\n')}\n\`\`\`\n\n`;
const table = (rows) =>
  `| Name | Count | Note |\n|---|--:|---|\n${times(rows, () => `| \`${word()}\` | ${random(9999)} | ${sentence(3 + random(4))} |\n`).join('')}\n`;
const section = () =>
  `## ${sentence(3)}\n\n${times(3, () => sentence()).join(' ')}\n\n${times(4, () => `- ${sentence()}\n`).join('')}\n${sentence()}\n\n${random(3) ? code(14) : table(5)}`;

function fill(length, make) {
  let text = '';
  while (text.length < length) text += make();
  return text;
}

let fenceLines = 0;
for (let length = 0; length < 40_000;) length += SOURCE[fenceLines++].length + 1;

/** `chunk` characters come sixty times a second. The targets are against peers that draw every frame, and throttled ones. */
export const WORKLOADS = [
  { name: '8 KB reply', text: fill(8_000, section), chunk: 40, targets: [3, 2] },
  { name: '80 KB reply', text: fill(80_000, section), chunk: 200, targets: [3, 2] },
  { name: '40 KB fence', text: code(fenceLines, 0), chunk: 200, targets: [6, 3] },
  { name: '40 KB list', text: `${fill(40_000, () => `- ${sentence()}\n`)}\n`, chunk: 200, targets: [4, 2] },
  { name: '500-row table', text: table(500), chunk: 200, targets: [4, 2] },
].map((workload) => ({ ...workload, text: workload.text + END }));

/** Reyn history: turns of a message, a reply, a call and a reply. */
export const history = (frames) =>
  times(frames, (index) => {
    const meta = { _restored: true };
    if (index % 4 !== 2) return { kind: index % 4 ? 'agent' : 'user', text: sentence(8), meta };
    const call = {
      tool: 'read_file',
      args: { path: `src/${word()}.ts` },
      _result_kind: 'tool_call_completed',
      _result: { result: sentence(6) },
    };
    return { kind: 'tool_call_started', text: 'read_file', meta: { ...meta, ...call } };
  });
