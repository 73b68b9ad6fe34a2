import type { Branch, Repository } from '@ci/git/internal';
import { IterateError, shellJoin } from '@ci/schema';
import { toFindings } from '../model/gate.js';
import { describeFindings } from '../model/proof.js';
import type { Opening } from './branch-opening.js';
import type { IntegratorParts } from './parts.js';

/**
 * Screens the commits that earlier starts landed, before this one pushes them. Such a start may not have known a secret.
 * @throws IterateError if one of them may not be pushed.
 */
export async function refuseLandedSecrets(
  branch: Branch,
  { base, tip }: Opening,
  { git, prefix }: Repository,
  { job, gate, upstream }: IntegratorParts,
): Promise<void> {
  if (base === tip) return;
  const pushed = upstream?.pushed && (await branch.findMergeBase(upstream.pushed, tip));
  for (const { commit, parent, isMerge } of await branch.listCommits(pushed || base, tip)) {
    // A merge adds only what its other parent has.
    if (isMerge || !parent || (await branch.isBehind(commit, base))) continue;
    const findings = toFindings(await gate.screen({ git, prefix, from: parent, to: commit }));
    if (findings.length === 0) continue;
    const allow = shellJoin(['--allow-land', findings[0]?.path ?? '']);
    throw new IterateError(
      'SECRET_IN_WORK',
      `${branch.name} may not be pushed: in ${commit.slice(0, 12)}, ${describeFindings(findings)}`,
      {
        hint: `Rewrite that commit and add --accept-changes, or begin again with "claude-iterate reset ${job.workspace.name}". If it may be published, add: ${allow}`,
      },
    );
  }
}
