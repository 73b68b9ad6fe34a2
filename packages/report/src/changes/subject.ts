import { join } from 'node:path';
import type { WorkspaceSnapshot } from '@ci/workspace/internal';

/** Where a run's net change is to be found. */
export type Subject =
  | { kind: 'nothing' }
  /** Between checkpoints, or the ends of a branch. */
  | { kind: 'spans'; spans: { from: string; to: string }[]; isUnlanded?: boolean }
  /** In the copies that a pipeline keeps of the files that it has written back. */
  | { kind: 'delivered'; folder: string; paths: string[]; stamp: string };

/** `spans` are those in which the run changed the files where it works. Pure. */
export function findSubject(
  { path, run }: WorkspaceSnapshot,
  spans: { from: string; to: string }[],
): Subject {
  if (!run?.begun || !run.start) return { kind: 'nothing' };
  const { start, steps, branch, worktrees } = run;
  if (start.source.kind === 'pipeline') {
    const files = steps.flatMap(({ delivered }) => delivered?.changes.files ?? []);
    return {
      kind: 'delivered',
      folder: join(path, 'runs', start.source.pipelineId, 'delivered'),
      paths: [...new Set(files.map((file) => file.path))],
      stamp: steps.map(({ doneAt }) => doneAt).join(''),
    };
  }
  if (!start.branch) return spans.length > 0 ? { kind: 'spans', spans } : { kind: 'nothing' };

  // A goal lands once, at its end. Until then, all of its work is in its worktree.
  const isUnlanded =
    start.source.kind === 'goal' && !!worktrees[steps[0]?.key ?? ''] && !!steps[0]?.work;
  const to = isUnlanded ? (spans.at(-1)?.to ?? branch?.tip) : branch?.tip;
  return branch && to && to !== branch.base
    ? { kind: 'spans', spans: [{ from: branch.base, to }], isUnlanded }
    : { kind: 'nothing' };
}

export function stampOf(subject: Subject): string {
  if (subject.kind === 'nothing') return '';
  return subject.kind === 'delivered' ? subject.stamp : (subject.spans.at(-1)?.to ?? '');
}
