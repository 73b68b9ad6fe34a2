import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { endMarkedProcesses } from '@ci/agent/internal';
import { readText } from '@ci/files';
import type { RunState } from '@ci/status/internal';
import type { Project } from '@ci/workspace';

// The mark of the run that works in the project is kept in a file until that run ends. So
// whichever workspace starts next can end what a killed runner left editing the same files.

const markFile = ({ workspacesDir }: Project): string => `${workspacesDir}/.in-place.mark`;

/** Ends what a killed run left in the project, and gives how many processes that was. */
export async function endLeftovers(project: Project): Promise<number> {
  const mark = readText(markFile(project));
  return mark ? endMarkedProcesses(mark) : 0;
}

/** Ends what the last start of this run left, if it was killed. */
export async function endOwnLeftovers({ start, end }: RunState): Promise<number> {
  return start && !end ? endMarkedProcesses(start.mark) : 0;
}

/** Notes that processes with this mark work in the project, and gives a way to take that back. */
export function postMark(project: Project, mark: string): () => void {
  writeFileSync(markFile(project), mark);
  return () => rmSync(markFile(project), { force: true });
}

export function newMark(): string {
  return randomBytes(12).toString('hex');
}
