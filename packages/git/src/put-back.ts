import { chmodSync, lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statIfPresent } from '@ci/files';
import type { Git } from './git.js';

export async function putBack(
  git: Git,
  root: string,
  files: { path: string; source: string | null }[],
): Promise<void> {
  // Git knows only the execute bit, and would make a private file readable by all.
  const modes = new Map(files.map(({ path }) => [join(root, path), modeOf(join(root, path))]));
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
  for (const [file, before] of modes) {
    const after = modeOf(file);
    if (before === undefined || after === undefined) continue;
    const execute = after & 0o100 ? before & 0o111 || (before & 0o444) >> 2 : 0;
    chmodSync(file, (before & 0o666) | execute);
  }
}

function modeOf(path: string): number | undefined {
  return statIfPresent(path) && lstatSync(path).isFile() ? lstatSync(path).mode : undefined;
}
