import { basename, join } from 'node:path';
import { type Lock, listFolder, lockHolder, makePrivateFolder, tryLock } from '@ci/files';
import { IterateError } from '@ci/schema';

export const LOG_FILE = 'supervisor.log';
export const ADDRESS_FILE = 'control.json';
const LOCK = '.lock';

/** @throws IterateError if another supervisor has the folder. */
export function claimFolder(folder: string): Lock {
  makePrivateFolder(folder);
  const lock = tryLock(join(folder, LOCK));
  if (!('heldBy' in lock)) return lock;
  throw new IterateError(
    'SUPERVISOR_BUSY',
    `The supervisor '${basename(folder)}' is running already (pid ${lock.heldBy})`,
    {
      hint: `Give this one another --name, or end that one: claude-iterate supervise stop --name ${basename(folder)}`,
    },
  );
}

export function isLive(folder: string): boolean {
  return lockHolder(join(folder, LOCK)) !== undefined;
}

/** Lists the supervisors that have a folder in `parent`, running or not. */
export function listSupervisors(
  parent: string,
): { name: string; folder: string; log: string; isLive: boolean }[] {
  return listFolder(parent).map((name) => {
    const folder = join(parent, name);
    return { name, folder, log: join(folder, LOG_FILE), isLive: isLive(folder) };
  });
}
