import { markVariable } from '@ci/agent/internal';
import { Branch, openRepository } from '@ci/sandbox/internal';
import type { Site, SiteParts, TrackedStep } from '../engine/site.js';
import { closeAbandonedWork, work } from '../engine/work.js';
import { Guard } from '../terms/guard.js';
import { planOpening, recoverLandings } from './branch-opening.js';
import { exhibit } from './exhibit.js';
import { checkpointsIdOf } from './in-place.js';
import { Lander } from './lander.js';
import { uncommittedWarnings } from './uncommitted.js';
import { Worktrees } from './worktrees.js';

/** Each step works in a worktree of its own, and lands on the branch as one commit. */
export async function openOnBranch(name: string, parts: SiteParts): Promise<Site<TrackedStep>> {
  const { job, recorder, mark } = parts;
  const { root } = job.project;
  // Git outlives a runner that is killed. With the mark, the next start ends it first.
  const repository = await openRepository(root, { ...parts.env, [markVariable(mark)]: 'git' });
  const branch = new Branch(repository, name);
  const [found, uncommitted] = await Promise.all([
    branch.readTip(),
    uncommittedWarnings(repository, job),
  ]);
  if (found) await recoverLandings(branch, found, recorder);
  const opening = await planOpening(branch, {
    found,
    head: repository.head,
    known: recorder.state.branch,
    acceptChanges: job.options.acceptChanges,
  });

  const guard = new Guard({ job, recorder, root, protect: [] });
  const id = await checkpointsIdOf(job.workspace);
  const worktrees = new Worktrees({ job, recorder, repository, guard, id, tip: () => lander.tip });
  const lander: Lander = new Lander({ branch, worktrees, recorder, opening });
  await guard.refuseUnacceptedChanges();
  await worktrees.refuseUnacceptedChanges();

  return {
    guard,
    async begin() {
      const { base, tip, warnings } = opening;
      for (const warning of [...warnings, ...uncommitted]) recorder.warn(warning);
      recorder.record({ type: 'branch.opened', name, base, tip });
      branch.clearStaleLock();
      if (tip !== found) await branch.move(tip, found);
      worktrees.removeUnused();
      await guard.agree();
    },
    async enter(run, step) {
      const placed = await worktrees.enter(run, step);
      if ('outcome' in placed) return placed;
      await closeAbandonedWork(run, placed);
      await lander.catchUp(run, placed);
      return placed;
    },
    work,
    exhibit,
    whileWaiting: (run) => worktrees.tidyUp(run),
    visit: (run, step) => worktrees.visit(run, step),
    check: (run, step) => lander.check(run, step),
    land: (run, step) => lander.land(run, step),
    changes: () => branch.changes(opening.base, lander.tip),
    close: () => worktrees.close(),
  };
}
