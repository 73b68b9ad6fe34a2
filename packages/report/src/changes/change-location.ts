import { join } from 'node:path';
import { hasManySteps, sourceOfRun } from '@ci/status/internal';
import type { WorkspaceSnapshot } from '@ci/workspace/internal';

/** Where a run's net change is to be found. */
export type ChangeLocation =
  | { kind: 'nothing' }
  /** The change is between checkpoints, or between the base and the tip of a branch. */
  | { kind: 'spans'; spans: { from: string; to: string }[]; isUnlanded?: boolean }
  /** The change is in the copies that a pipeline keeps of the files that it has written back. */
  | { kind: 'delivered'; folder: string; paths: string[]; stamp: string };

/**
 * Finds where a run's net change is stored, without any I/O. `spans` are the pairs of checkpoints
 * between which the run changed its files.
 */
export function locateNetChange(
  { path, run }: WorkspaceSnapshot,
  spans: { from: string; to: string }[],
): ChangeLocation {
  if (!run?.begun || !run.start) return { kind: 'nothing' };
  const { start, steps, branch, worktrees } = run;
  const { pipelineId } = sourceOfRun(run);
  if (pipelineId) {
    const files = steps.flatMap(({ delivered }) => delivered?.changes.files ?? []);
    return {
      kind: 'delivered',
      folder: join(path, 'runs', pipelineId, 'delivered'),
      paths: [...new Set(files.map((file) => file.path))],
      stamp: steps.map(({ doneAt }) => doneAt).join(''),
    };
  }
  if (!start.branch) return spans.length > 0 ? { kind: 'spans', spans } : { kind: 'nothing' };

  // A goal lands once, at its end. Until then, all of its work is in its worktree.
  const isUnlanded = !hasManySteps(run) && !!worktrees[steps[0]?.key ?? ''] && !!steps[0]?.work;
  const to = isUnlanded ? (spans.at(-1)?.to ?? branch?.tip) : branch?.tip;
  return branch && to && to !== branch.base
    ? { kind: 'spans', spans: [{ from: branch.base, to }], isUnlanded }
    : { kind: 'nothing' };
}

export function changeStampOf(changeLocation: ChangeLocation): string {
  if (changeLocation.kind === 'nothing') return '';
  return changeLocation.kind === 'delivered'
    ? changeLocation.stamp
    : (changeLocation.spans.at(-1)?.to ?? '');
}
