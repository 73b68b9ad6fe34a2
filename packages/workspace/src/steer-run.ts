import { IterateError } from '@ci/schema';
import { readSnapshot } from './snapshot.js';
import { leaveNote, request, withdraw } from './steering.js';
import type { Workspace } from './workspace.js';

/**
 * Leaves a note for every later agent. With `now`, the running agents are restarted so that they
 * get it too.
 */
export function tellRun(
  workspace: Workspace,
  text: string,
  { now = false }: { now?: boolean } = {},
): void {
  leaveNote(workspace, text);
  if (now && readSnapshot(workspace).pid !== undefined) request(workspace, 'restart');
}

/**
 * Pauses a live run once its running agents have finished.
 * @throws IterateError if the workspace is not running.
 */
export function pauseRun(workspace: Workspace): void {
  const { name, pid } = readSnapshot(workspace);
  if (pid === undefined) {
    throw new IterateError('NOT_RUNNING', `Workspace '${name}' is not running`, {
      hint: `See how it stands: claude-iterate show ${name}`,
    });
  }
  request(workspace, 'pause');
}

/** Lets a paused run carry on. To resume a run that has ended, run it again instead. */
export function unpauseRun(workspace: Workspace): void {
  withdraw(workspace, 'pause');
}
