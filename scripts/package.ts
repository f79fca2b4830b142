/** Writes the one `.vsix` in the repository's root. */
import { createVSIX } from '@vscode/vsce';
import { VSIX } from './vscode';

// The README's relative links need the repository's address, which is given only when publishing.
const base = process.env.REYN_REPOSITORY_URL;

void createVSIX({
  packagePath: VSIX,
  dependencies: false,
  allowMissingRepository: true,
  ...(base
    ? { baseContentUrl: `${base}/blob/HEAD`, baseImagesUrl: `${base}/raw/HEAD` }
    : { rewriteRelativeLinks: false }),
});
