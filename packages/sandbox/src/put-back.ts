import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Git } from './git.js';

export async function putBack(
  git: Git,
  root: string,
  files: { path: string; source: string | null }[],
): Promise<void> {
  // Deletions come first, since a file may have to take the place of a folder.
  for (const { path } of files.filter(({ source }) => source === null)) {
    rmSync(join(root, path), { force: true });
    for (
      let folder = dirname(path);
      folder !== '.' && readdirSync(join(root, folder)).length === 0;
      folder = dirname(folder)
    ) {
      rmdirSync(join(root, folder));
    }
  }
  for (const source of new Set(files.flatMap((file) => file.source ?? []))) {
    const paths = files
      .filter((file) => file.source === source)
      .map(({ path }) => `:(literal)${path}\0`);
    await git(['checkout', '--quiet', source, '--pathspec-from-file=-', '--pathspec-file-nul'], {
      input: Buffer.from(paths.join('')),
    });
  }
}
