import fuzzysort from 'fuzzysort';

const SHOWN = 12;

/** Returns a function that ranks `paths` against what has been typed after an "@". */
export function fileSearch(paths: readonly string[]): (query: string) => string[] {
  const prepared = paths.map((path) => fuzzysort.prepare(path));
  return (query) =>
    query
      ? fuzzysort.go(query, prepared, { limit: SHOWN }).map(({ target }) => target)
      : paths.slice(0, SHOWN);
}
