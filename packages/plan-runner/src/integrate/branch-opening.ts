import type { Branch } from '@ci/git/internal';
import { IterateError } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { EventLog } from '../model/event-log.js';

/** Where the branch is to stand when the run starts. */
export interface Opening {
  /** The commit that the run's work begins after. */
  base: string;
  tip: string;
  warnings: string[];
}

interface Facts {
  /** The branch's commit, if it exists. */
  found: string | undefined;
  /** The commit of the run's base branch. */
  head: string;
  known: RunState['branch'];
  acceptChanges?: boolean;
  /** Whether the base is merged in before the final proof. */
  sync: boolean;
}

/**
 * Decides where the branch starts, given the state in which the user has left it. Changes nothing.
 * @throws IterateError if the branch is not this run's, or has lost work that had landed.
 */
export async function planOpening(branch: Branch, facts: Facts): Promise<Opening> {
  const { found, head, known } = facts;
  const atHead = { base: head, tip: head, warnings: [] };
  if (!known || known.isFromBeforeReset) {
    if (!found) return atHead;
    if ((known || (await branch.isLeftByRun())) && (await branch.isBehind(found, head)))
      return atHead;
    throw notOurs(branch, known !== undefined);
  }

  // Until something has landed, the branch follows its base. The user may have committed
  // files that the run lacked.
  const isEmpty = known.base === known.tip;
  if (isEmpty && (!found || found === known.tip || (await branch.isBehind(found, known.tip))))
    return atHead;
  if (!found) return afterDeletion(branch, known, head);

  // Once the user has merged the branch, the base is ahead of it, so the run continues from there.
  if ((await branch.isBehind(known.tip, found)) && (await branch.isBehind(found, head)))
    return atHead;

  const warnings = await findStrayCommits(branch, { ...facts, found, known });
  if (!facts.sync && !(await branch.isBehind(head, found)))
    warnings.push(
      `Your checkout has commits that ${branch.name} lacks. The run builds on the branch.`,
    );
  return { base: known.base, tip: found, warnings };
}

/**
 * Records the landings of a runner that died after moving the branch and before writing that to the
 * journal.
 */
export async function recoverLandings(branch: Branch, tip: string, log: EventLog): Promise<void> {
  const { steps, worktrees } = log.state;
  const landed: { step: string; commit: string; parent: string }[] = [];
  for (const { id, key } of steps) {
    const landing = worktrees[key]?.landing;
    if (landing && (await branch.isBehind(landing.commit, tip)))
      landed.push({ step: id, ...landing });
  }
  // A batch is recorded in the order of its commits, so that the last of them is the known tip.
  const depthOf = ({ parent }: { parent: string }): number => {
    const before = landed.find(({ commit }) => commit === parent);
    return before ? 1 + depthOf(before) : 0;
  };
  for (const landing of landed.toSorted((a, b) => depthOf(a) - depthOf(b)))
    log.record({ type: 'step.landed', ...landing });
}

async function findStrayCommits(
  branch: Branch,
  { found, known, acceptChanges }: Facts & { found: string; known: { tip: string } },
): Promise<string[]> {
  if (found === known.tip) return [];
  if (await branch.isBehind(known.tip, found))
    return [`${branch.name} has commits that this run did not make or check. It builds on them.`];
  if (acceptChanges) return [];
  throw new IterateError(
    'CHANGES_NOT_ACCEPTED',
    `The branch ${branch.name} was rewritten, and may lack work that has landed`,
    {
      hint: `Put it back with "git branch -f ${branch.name} ${known.tip.slice(0, 12)}", or run again with --accept-changes to build on it as it is.`,
    },
  );
}

async function afterDeletion(
  branch: Branch,
  { base, tip }: { base: string; tip: string },
  head: string,
): Promise<Opening> {
  if (await branch.isBehind(tip, head)) return { base: head, tip: head, warnings: [] };
  if (await branch.hasCommit(tip))
    return {
      base,
      tip,
      warnings: [`${branch.name} had been deleted. It is back as the run left it.`],
    };
  throw new IterateError('BRANCH_MOVED', `The branch ${branch.name} and its commits are gone`, {
    hint: `Fetch it if it is elsewhere, or start over with: claude-iterate reset ${workspaceOf(branch)}`,
  });
}

function notOurs(branch: Branch, isFromBeforeReset: boolean): IterateError {
  const why = isFromBeforeReset
    ? 'holds unmerged work from before the reset'
    : "exists, and may hold work that is not this run's";
  const { name } = branch;
  return new IterateError('BRANCH_EXISTS', `The branch ${name} ${why}`, {
    hint: `Keep it under another name with "git branch -m ${name} ${name}-old", or give this run another name.`,
  });
}

function workspaceOf({ name }: Branch): string {
  return name.slice(name.indexOf('/') + 1);
}
