import { join } from 'node:path';
import { type Lock, tryLock } from '@ci/files';
import { WorkspaceBusyError } from './errors.js';
import { workspaceFile } from './layout.js';

/** Takes the lock that is needed to run or reset a workspace. */
export function lockWorkspace({ name, path }: { name: string; path: string }): Lock {
  return lockOrThrow(
    workspaceFile(path, 'runLock'),
    `Workspace '${name}' is already running`,
    `Stop it first: claude-iterate stop ${name}`,
  );
}

/** Takes the lock that is needed to work on the project's own files. One run holds it at a time. */
export function lockProjectFiles({ workspacesDir }: { workspacesDir: string }): Lock {
  return lockOrThrow(
    join(workspacesDir, '.in-place.lock'),
    'Another run is working in this project',
    'Wait for it to end, or find it with "claude-iterate list" and stop it.',
  );
}

function lockOrThrow(path: string, message: string, hint: string): Lock {
  const lock = tryLock(path);
  if ('heldBy' in lock) throw new WorkspaceBusyError(message, { pid: lock.heldBy, hint });
  return lock;
}
