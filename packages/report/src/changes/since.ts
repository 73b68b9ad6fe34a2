import { Branch, openRepository } from '@ci/git/internal';
import type { WorkspaceReading } from '../followed-workspace.js';
import type { ChangeLocation } from './change-location.js';
import type { DiffSource } from './read-diffs.js';

/** Narrows a run's change to what came after the stamp `since`. New commits of the base branch are left out. */
export async function narrowToSince(
  { project, env }: DiffSource,
  { changeLocation, snapshot: { run } }: WorkspaceReading,
  since: string,
): Promise<ChangeLocation> {
  if (changeLocation.kind !== 'spans' || !/^[\da-f]{40,64}$/.test(since)) return changeLocation;
  const spans = [{ from: since, to: changeLocation.spans.at(-1)?.to ?? since }];
  if (!run?.start?.branch || !run.branch) return { ...changeLocation, spans };

  const branch = new Branch(await openRepository(project.root, env), run.branch.name);
  const { base } = run.branch;
  if (!(await branch.hasCommit(since)) || (await branch.isBehind(base, since)))
    return { ...changeLocation, spans };
  const { tree } = await branch.merge(base, since);
  return { ...changeLocation, spans: spans.map((it) => ({ ...it, from: tree })) };
}
