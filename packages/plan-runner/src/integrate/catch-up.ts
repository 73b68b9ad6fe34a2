import type { Branch } from '@ci/git/internal';
import { listSome } from '@ci/schema';
import { mergeMessageOf } from '../model/commit-message.js';
import { stepsOf } from '../model/event-log.js';
import type { IntegratorParts } from './parts.js';
import type { StepMerges } from './step-merges.js';

interface Parts extends Pick<IntegratorParts, 'job' | 'log' | 'upstream'> {
  branch: Branch;
  merges: StepMerges;
}

/**
 * Merges the upstream's incoming commits into the branch. Returns a reason to reopen a step, if an
 * agent must resolve conflicts or a reviewer must see new commits.
 */
export async function catchUp({
  job,
  branch,
  merges,
  log,
  upstream,
}: Parts): Promise<string | undefined> {
  for (const { commit, name, isBase } of (await upstream?.listIncoming()) ?? []) {
    const { base = '', tip = '', baseBranch } = log.state.branch ?? {};
    let next = tip;
    if (await branch.isBehind(tip, commit)) next = commit;
    else if (!(await branch.isBehind(commit, tip))) {
      const merge = await branch.merge(commit, tip);
      if (merge.conflicts.length > 0) {
        merges.toResolve = { ...merge, incoming: commit };
        return `it conflicts with ${name} in ${listSome(merge.conflicts, 5)}`;
      }
      next = await branch.commit(merge.tree, [tip, commit], mergeMessageOf(name));
    }
    if (next !== tip) {
      await branch.move(next, tip);
      log.warn(`Merged ${name}, which has commits that this run did not make`);
    }
    log.record({
      type: 'branch.opened',
      name: branch.name,
      base: isBase ? commit : base,
      tip: next,
      baseBranch,
    });
  }
  const landed = log.state.steps.flatMap((it) => it.landed?.commit ?? []);
  const hasOthersCommits = landed.length > 0 && !landed.includes(log.state.branch?.tip ?? '');
  return upstream && hasOthersCommits && stepsOf(job, log.state).some(({ policy }) => policy.verify)
    ? 'the branch has commits that no review has seen'
    : undefined;
}
