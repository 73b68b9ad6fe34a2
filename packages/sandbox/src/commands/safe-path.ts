import { symlinkSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { isWithin, makeFolder, realPath, statIfPresent } from '@ci/files';

/** The programs that the runner, the agents' clients and the runtime start outside the sandbox. */
const UNCONFINED = [
  'bash',
  'bwrap',
  'env',
  'git',
  'node',
  'ps',
  'rg',
  'sh',
  'socat',
  'which',
  'zsh',
];

/**
 * Under `npx` or `npm run`, PATH begins with a folder of the project, where a command could put its own `git`. If
 * PATH has such a folder, this links the real programs into `folder`, and returns a PATH that finds them first.
 */
export function makeSafePath(path: string, writable: string, folder: string): string | undefined {
  const all = path.split(delimiter);
  const safe = all.filter((it) => isAbsolute(it) && !isWithin(realPath(it), realPath(writable)));
  if (safe.length === all.length) return undefined;
  makeFolder(folder);
  for (const name of UNCONFINED) {
    const program = safe.map((it) => join(it, name)).find((it) => statIfPresent(it)?.isFile());
    if (program) symlinkSync(program, join(folder, name));
  }
  return folder + delimiter + path;
}
