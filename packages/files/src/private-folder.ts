import { chmodSync, lstatSync } from 'node:fs';
import { IterateError } from '@ci/schema';
import { makeFolder } from './make-folder.js';

/**
 * Makes a folder that only this user can enter. It throws if another user has made that folder
 * first, as can happen in /tmp.
 */
export function makePrivateFolder(path: string): void {
  makeFolder(path, 0o700);
  const stats = lstatSync(path);
  if (stats.uid !== (process.getuid?.() ?? stats.uid)) {
    throw new IterateError('NOT_PRIVATE', `${path} belongs to another user`, {
      hint: 'Have it removed, or set TMPDIR to a folder of your own.',
    });
  }
  if (stats.isDirectory() && (stats.mode & 0o077) !== 0) chmodSync(path, 0o700);
}
