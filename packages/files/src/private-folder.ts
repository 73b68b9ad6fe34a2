import { chmodSync, lstatSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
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

/** Where the user's runs keep things of that kind: a folder that survives a reboot, and a fallback. */
export function stateFolders(
  kind: string,
  home: string,
  { XDG_STATE_HOME = '' }: NodeJS.ProcessEnv,
): [usual: string, fallback: string] {
  const state = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(home, '.local/state');
  return [
    join(state, 'claude-iterate', kind),
    join(tmpdir(), `claude-iterate-${kind}-${process.getuid?.()}`),
  ];
}
