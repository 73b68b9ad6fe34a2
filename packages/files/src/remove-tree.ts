import { execFile } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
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

/**
 * Removes a folder with `/bin/rm`. Node's own `rm` starts on every file at once, which takes
 * hundreds of megabytes for a large checkout.
 */
export async function removeLargeTree(path: string): Promise<void> {
  if (!existsSync(path)) return;
  await promisify(execFile)('/bin/rm', ['-rf', path], { env: {} }).catch(() => removeTree(path));
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // The folder is not empty, or is already gone.
  }
}

function makeWritable(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) makeWritable(join(path, name));
}
