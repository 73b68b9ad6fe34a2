import { Branch, findBranchTip } from '@ci/git/internal';
import { isRunsOwn } from '@ci/plan-runner/internal';
import { IterateError } from '@ci/schema';
import { fixedBaseOf, type RunState } from '@ci/status/internal';
import { branchNameOf } from '../branch-name.js';
import type { Connection } from '../connect/connect.js';
import type { PullRequest } from '../forge.js';
import type { Link } from './link-file.js';
import { isRewritten, RemoteBranch, rewritten } from './remote-branch.js';

/** The state of a run's branch on the forge, before the run starts. */
export interface RemoteState {
  remoteBranch: RemoteBranch;
  pullRequest?: PullRequest;
  /** The branch that the pull request is for, and the commit at which new work begins. */
  base: { name: string; commit: string };
  /** The commit of that branch on the remote. */
  baseTip: string;
  /** The tip of the run's branch on the remote, unless that is only left over from a merged pull request. */
  pushed?: string;
  /** The branch's commit before a rewrite that the user has accepted, or that has been merged. */
  rewrittenFrom?: string;
  /** For a fresh run: what the run before it has left on the forge. */
  earlier?: Link['earlier'];
  /** Whether the branch on the remote is still the earlier run's, and is to be replaced. */
  isReplacing?: boolean;
}

interface Local {
  name: string;
  run?: RunState;
  link: Link;
  isIssue: boolean;
  base?: string;
  acceptChanges?: boolean;
  isFresh?: boolean;
}

/**
 * Reads how the run stands on the forge. It changes no branch.
 * @throws IterateError if the run's result could not be published.
 */
export async function readRemoteState(connection: Connection, local: Local): Promise<RemoteState> {
  const { forge, remote, repository } = connection;
  const branch = new Branch(repository, branchNameOf(local.name));
  const found = await remote.fetch(branch.name);
  const last = await forge.findPullRequest(branch.name);
  const earlier = local.isFresh
    ? { commit: found, pullRequest: last?.number }
    : local.run?.begun
      ? local.link.earlier
      : undefined;
  // A pull request that had ended before a fresh run is none of that run's.
  const latest = last?.state !== 'open' && last?.number === earlier?.pullRequest ? undefined : last;
  if (earlier && found === earlier.commit && local.link.pushed === undefined) {
    const { baseTip, name } = await findBase(connection, local, latest);
    if (found)
      await refuseForeignCommits(branch, { from: baseTip, to: found, remote: remote.name });
    const remoteBranch = new RemoteBranch(connection, branch, {
      tip: found,
      isLeftover: true,
      base: name,
    });
    return {
      remoteBranch,
      pullRequest: latest,
      base: { name, commit: baseTip },
      baseTip,
      earlier,
      isReplacing: true,
    };
  }
  const linked = local.run?.begun ? (local.link.seen ?? local.link.pushed) : undefined;
  // A pull request that has ended belongs to an earlier run, unless this run has had its branch.
  const isOurs = latest?.state === 'open' || linked !== undefined;
  if (latest?.state === 'closed' && (isOurs || found || local.isIssue))
    throw new IterateError(
      'PULL_REQUEST_CLOSED',
      `The pull request of ${branch.name} was closed: ${latest.url}`,
      {
        hint: local.isIssue
          ? 'Reopen it, or open another issue.'
          : 'Reopen it, or give the run another name. To work on without it, give --no-pr.',
      },
    );

  const { baseTip, ...base } = await findBase(connection, local, isOurs ? latest : undefined);
  // A workspace that was deleted, or has never pushed, does not know where the branch was.
  const own = linked ? undefined : await findBranchTip(repository, branch.name);
  const [seen = linked] = own ? await remote.listTakenOff(branch.name, own, [found, baseTip]) : [];
  const pullRequest = isOurs || seen ? latest : undefined;
  const isOver = latest?.state === 'merged' && (!found || found === latest.head);
  if (isOver && found && !isOurs && !local.isIssue)
    await refuseForeignCommits(branch, { from: baseTip, to: found, remote: remote.name });
  const isChanged = await isRewritten(branch, seen, isOver ? latest.head : found);
  if (isChanged && !isOver && !local.acceptChanges) throw rewritten(branch, found);
  return {
    remoteBranch: new RemoteBranch(connection, branch, {
      tip: found,
      isLeftover: isOver,
      base: base.name,
    }),
    pullRequest,
    base,
    baseTip,
    pushed: isOver ? undefined : found,
    rewrittenFrom: isChanged ? seen : undefined,
    earlier,
  };
}

/**
 * The pull request's own base, which a person may have changed, or the one that the run began with. A new run has
 * the current branch, if the remote has that, and an issue has the default one.
 */
async function findBase(
  { remote, repository, defaultBranch }: Connection,
  { run, isIssue, base: given }: Local,
  pullRequest: PullRequest | undefined,
): Promise<RemoteState['base'] & { baseTip: string }> {
  const wanted = fixedBaseOf(run) ?? given ?? (isIssue ? defaultBranch : repository.branch);
  for (const name of [pullRequest?.base, wanted, given ? undefined : defaultBranch]) {
    const baseTip = name && (await remote.fetch(name));
    if (!baseTip) continue;
    // Only a run that the user began from their own branch starts from their version of it.
    const isLocal = !isIssue && !given && pullRequest?.state !== 'merged';
    const own = isLocal
      ? wanted
        ? await findBranchTip(repository, wanted)
        : repository.head
      : undefined;
    return { name, commit: own ?? baseTip, baseTip };
  }
  const name = given ?? defaultBranch;
  throw new IterateError(
    'NO_FORGE',
    `${remote.name} has no branch ${name} that a pull request could be for`,
    {
      hint: name.startsWith(`${remote.name}/`)
        ? `Leave out the remote: --base ${name.slice(remote.name.length + 1)}`
        : `Correct --base, or push that branch first: git push ${remote.name} HEAD:${name}`,
    },
  );
}

/**
 * A squashed pull request, or last night's, leaves its commits on the branch, and the next run of that name
 * replaces them. That is refused if any of them was not made by a run.
 */
async function refuseForeignCommits(
  branch: Branch,
  { from, to, remote }: { from: string; to: string; remote: string },
): Promise<void> {
  if (
    (await branch.listCommits(from, to)).every(
      ({ trailers, isMerge }) => isMerge || isRunsOwn(trailers),
    )
  )
    return;
  throw new IterateError(
    'BRANCH_EXISTS',
    `${remote}/${branch.name} is left from an earlier run, and has commits that no run made`,
    {
      hint: `Delete it with "git push ${remote} --delete ${branch.name}", or give this run another name.`,
    },
  );
}
