import { posix } from 'node:path';

const slashed = (path: string): string =>
  posix.normalize(path.replaceAll('\\', '/')).replace(/^[a-z]:/, (drive) => drive.toUpperCase());

/** A server's path relative to `root`; nothing when it leads outside. */
export function relativeTo(root: string, path: string): string | undefined {
  const clean = slashed(path);
  const prefix = slashed(`${root}/`);
  const isAbsolute = /^(?:\/|~|[A-Z]:)/.test(clean);
  if (isAbsolute) return clean.startsWith(prefix) ? clean.slice(prefix.length) : undefined;
  return clean === '..' || clean.startsWith('../') ? undefined : clean;
}
