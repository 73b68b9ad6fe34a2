import { ask, Branch } from '@ci/git/internal';
import { isRunsOwn } from '@ci/plan-runner/internal';
import { IterateError, plural } from '@ci/schema';
import type { Connection } from '../connect/connect.js';
import type { PullRequest } from '../forge.js';

/** The state of a run's branch on the forge, before the run starts. */
export interface RemoteState {
  branch: Branch;
  pullRequest?: PullRequest;
  /** The branch that the pull request is for, and its commit. */
  base: string;
  baseTip: string;
  /**
   * The tip of the run's branch on the remote. If that branch is only left over from a merged pull
   * request, its tip is in `leftover` instead.
   */
  pushed?: string;
  leftover?: string;
  warnings: string[];
}

interface Local {
  name: string;
  /** Whether the workspace has a run that has not been reset. */
  hasBegun: boolean;
  lastPushed?: string;
  acceptChanges?: boolean;
}

/** @throws IterateError if the run's result could not be published. */
export async function readRemoteState(connection: Connection, local: Local): Promise<RemoteState> {
  const { forge, remote, repository } = connection;
  const branch = new Branch(repository, `claude-iterate/${local.name}`);
  await remote.checkPush(branch.name);
  const found = await remote.fetch(branch.name);
  const latest = await forge.findPullRequest(branch.name);
  // A pull request that has ended belongs to an earlier run, unless this run has pushed.
  const isOurs = latest?.state === 'open' || (local.hasBegun && local.lastPushed !== undefined);
  if (latest?.state === 'closed' && (isOurs || found))
    throw new IterateError(
      'PULL_REQUEST_CLOSED',
      `The pull request of ${branch.name} was closed: ${latest.url}`,
      {
        hint: 'Reopen it, or give the run another name. To work on without it, give --no-pr.',
      },
    );

  const pullRequest = isOurs ? latest : undefined;
  const { base, baseTip } = await findBase(connection, pullRequest);
  const isLeftover = found !== undefined && !isOurs && latest?.head === found;
  if (isLeftover)
    await refuseForeignCommits(branch, { from: baseTip, to: found, remote: remote.name });
  const pushed = isLeftover ? undefined : found;
  if (pushed && local.hasBegun) await followRewrite(branch, pushed, local);

  const unpushed = local.hasBegun ? [] : await branch.listCommits(baseTip, repository.head);
  const warning = `Your checkout has ${plural(unpushed.length, 'commit')} that ${remote.name}/${base} lacks, which the pull request will hold too.`;
  return {
    branch,
    pullRequest,
    base,
    baseTip,
    pushed,
    leftover: isLeftover ? found : undefined,
    warnings: unpushed.length > 0 ? [warning] : [],
  };
}

/** The branch that the user is on, if the remote has it, and otherwise the default one. */
async function findBase(
  { remote, repository, defaultBranch }: Connection,
  pullRequest: PullRequest | undefined,
): Promise<Pick<RemoteState, 'base' | 'baseTip'>> {
  const current = await ask(repository.git, ['symbolic-ref', '--quiet', '--short', 'HEAD']);
  for (const base of [pullRequest?.base, current, defaultBranch]) {
    const baseTip = base && (await remote.fetch(base));
    if (baseTip) return { base, baseTip };
  }
  throw new IterateError(
    'NO_FORGE',
    `${remote.name} has no branch that a pull request could be for`,
    {
      hint: `Push one first: git push ${remote.name} HEAD:${defaultBranch}`,
    },
  );
}

/**
 * A squashed pull request leaves its commits on the branch, and the next run of that name replaces
 * them. That is refused if any of them was not made by a run.
 */
async function refuseForeignCommits(
  branch: Branch,
  { from, to, remote }: { from: string; to: string; remote: string },
): Promise<void> {
  if ((await branch.listCommits(from, to)).every(({ trailers }) => isRunsOwn(trailers))) return;
  throw new IterateError(
    'BRANCH_EXISTS',
    `${remote}/${branch.name} is left from a merged pull request, and has commits that no run made`,
    {
      hint: `Delete it with "git push ${remote} --delete ${branch.name}", or give this run another name.`,
    },
  );
}

/**
 * If someone has rebased the remote branch, moves the local one to it, or refuses. A merge would
 * bring back the commits that the rebase replaced.
 */
async function followRewrite(
  branch: Branch,
  pushed: string,
  { lastPushed, acceptChanges }: Local,
): Promise<void> {
  const tip = await branch.readTip();
  if (
    !lastPushed ||
    !tip ||
    (await branch.isBehind(lastPushed, pushed)) ||
    (await branch.isBehind(pushed, tip))
  )
    return;
  if (acceptChanges) return branch.move(pushed, tip);
  throw new IterateError(
    'CHANGES_NOT_ACCEPTED',
    `${branch.name} was rewritten on the remote, and may lack work that has landed`,
    {
      hint: `Run again with --accept-changes to build on it as it is there. The run's own last commit is ${tip.slice(0, 12)}.`,
    },
  );
}
