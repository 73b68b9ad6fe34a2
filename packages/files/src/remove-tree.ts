import { chmodSync, lstatSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, IterateError, toIterateError } from '@ci/schema';
import { scratchPathBeside } from './write-atomic.js';

/** Deletes a file or folder, read-only folders within it too. Links are not followed. */
export function removeTree(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (errorCode(error) !== 'EACCES' && errorCode(error) !== 'ENOTEMPTY') throw error;
    makeWritable(path);
    rmSync(path, { recursive: true, force: true });
  }
}

/** Like {@link removeTree}, but the path is gone in one step, so that nothing is left half deleted. */
export function discard(path: string): void {
  const renamed = scratchPathBeside(path);
  renameSync(path, renamed);
  try {
    removeTree(renamed);
  } catch (cause) {
    renameSync(renamed, path);
    const problem = toIterateError(cause).message.replaceAll(renamed, path);
    throw new IterateError('NOT_DELETED', `Could not delete all of ${path}: ${problem}`, {
      hint: 'Delete what is left as the user who owns it.',
      cause,
    });
  }
}

function makeWritable(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) makeWritable(join(path, name));
}
