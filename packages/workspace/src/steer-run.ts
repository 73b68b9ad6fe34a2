import { IterateError } from '@ci/schema';
import { readSnapshot } from './snapshot.js';
import { leaveNote, request, withdraw } from './steering.js';
import type { Workspace } from './workspace.js';

/** Gives every agent from the next on a note. With `now`, those that are at work begin again with it. */
export function tellRun(
  workspace: Workspace,
  text: string,
  { now = false }: { now?: boolean } = {},
): void {
  leaveNote(workspace, text);
  if (now && readSnapshot(workspace).pid !== undefined) request(workspace, 'restart');
}

/**
 * Holds a live run once the agents that are at work have finished.
 * @throws IterateError if it is not running.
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

/** Lets a paused run carry on. One that has ended is resumed by running it again. */
export function unpauseRun(workspace: Workspace): void {
  withdraw(workspace, 'pause');
}
