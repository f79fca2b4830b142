import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files of one folder under `REYN_RECORDINGS`, as `[name, text]`. Throws when there are none. */
export function recordingsIn(folder, extension) {
  const root = process.env.REYN_RECORDINGS;
  if (!root || !existsSync(join(root, folder)))
    throw new Error(`Set REYN_RECORDINGS to a folder of recordings that holds ${folder}/.`);
  const names = readdirSync(join(root, folder)).filter((name) => name.endsWith(extension));
  if (names.length === 0) throw new Error(`${join(root, folder)} holds no ${extension} file.`);
  return names.map((name) => [name, readFileSync(join(root, folder, name), 'utf8')]);
}

export const linesOf = (saved) =>
  saved
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A recording's requests, each with the events that answered it. */
export function exchangesOf(saved) {
  const exchanges = [];
  for (const { post, data } of linesOf(saved)) {
    if (post) exchanges.push({ request: post.body, events: [] });
    else exchanges.at(-1).events.push(data);
  }
  return exchanges;
}
