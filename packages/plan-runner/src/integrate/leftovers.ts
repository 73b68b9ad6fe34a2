import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { endMarkedProcesses } from '@ci/agent/internal';
import { lockHolder, readText } from '@ci/files';
import { type RunState, readRunState } from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import { workspaceFile } from '@ci/workspace/internal';

// A run in place keeps its process mark in a file until it ends. If its runner is killed, the next
// workspace to start can then end the leftover processes, which would be editing the same files.

const markFile = ({ workspacesDir }: Project): string => `${workspacesDir}/.in-place.mark`;

/** Ends the processes that a killed run left in the project, and returns their number. */
export async function endLeftovers(project: Project): Promise<number> {
  const mark = readText(markFile(project));
  return mark ? endMarkedProcesses(mark) : 0;
}

/** Ends the processes that this run's last start left, if that start was killed. */
export async function endOwnLeftovers({ start, end }: RunState): Promise<number> {
  return start && !end ? endMarkedProcesses(start.mark) : 0;
}

/** Records that processes with this mark work in the project. Returns a function that removes the record. */
export function writeMarkFile(project: Project, mark: string): () => void {
  writeFileSync(markFile(project), mark);
  return () => rmSync(markFile(project), { force: true });
}

export function newMark(): string {
  return randomBytes(12).toString('hex');
}

/**
 * Ends the processes left by the last start of a workspace that has no live runner, and returns
 * their number.
 */
export async function endCrashedRun(path: string): Promise<number> {
  const run = readRunState(workspaceFile(path, 'journal'));
  const hasNewRunner = run?.start && run.start.pid === lockHolder(workspaceFile(path, 'runLock'));
  return run && !hasNewRunner ? endOwnLeftovers(run) : 0;
}
