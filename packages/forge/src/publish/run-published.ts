import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import {
  type FullOrder,
  type GoalRequest,
  type Host,
  type PreparedRun,
  prepareRun,
  type RunOrder,
  type RunResult,
  run,
  type UpstreamPlugin,
} from '@ci/plan-runner';
import type { OpensUpstream } from '@ci/plan-runner/internal';
import { errorCode, IterateError, toIterateError } from '@ci/schema';
import { countedUsd, type RunState } from '@ci/status/internal';
import { readSnapshot, redactorFor, workspacePath } from '@ci/workspace/internal';
import { branchNameOf } from '../branch-name.js';
import { type Connection, connect, type ForgeRequest } from '../connect/connect.js';
import { Account } from './account.js';
import { readLink } from './link-file.js';
import { Publication, type PublishOptions } from './publication.js';
import { type RemoteState, readRemoteState } from './remote-state.js';

/** What a run that is published to a forge needs from the program that hosts it. */
export interface ForgeHost extends ForgeRequest, Host, Pick<GoalRequest, 'agent'> {}

/** Wraps each run that a watcher or a follower starts, as to display it or to send its notifications. */
export interface HostsRuns {
  around?(
    this: void,
    name: string,
    host: Host,
    start: (host: Host) => Promise<RunResult>,
  ): Promise<RunResult>;
}

/** Pushes a run's branch, and opens or updates its one pull request. Give it to `run` or `detach` as `upstream`. */
export const pullRequests: UpstreamPlugin = publishWith();

/**
 * Prepares a goal or a plan, and runs it on a branch with a pull request. That is a draft unless the run completes.
 * @throws IterateError if the run cannot begin, or could not be published. Once it has begun, every ending is a value.
 */
export async function runWithPullRequest(order: RunOrder, host: ForgeHost): Promise<RunResult> {
  return run(await prepareWithPullRequest(order, host), { ...host, upstream: pullRequests });
}

/** Runs an issue or a round of feedback, unless other clones have spent its whole cap. */
export function runPublished(
  connection: Connection,
  order: FullOrder,
  host: ForgeHost & HostsRuns,
  extras: PublishOptions,
): Promise<RunResult & { isRefused?: boolean }> {
  const { around = (_name, given, start) => start(given) } = host;
  return around(order.name, { ...host, env: connection.env }, async (shown) => {
    const prepared = await prepareWithPullRequest(order, { ...host, env: connection.env });
    return run(prepared, { ...shown, upstream: publishWith(connection, extras) }).catch(
      (error: unknown) => {
        if (errorCode(error) !== 'COST_CAP') throw error;
        const { message: reason, hint } = toIterateError(error);
        host.onNotice?.(`${order.name}: ${reason}. ${hint}`);
        return { outcome: 'limit', reason, hint, costUsd: 0, verified: false, isRefused: true };
      },
    );
  });
}

function prepareWithPullRequest(
  order: RunOrder,
  { project, env, agent }: ForgeHost,
): Promise<PreparedRun> {
  return prepareRun({ ...order, project, env, agent, options: { ...order.options, pr: true } });
}

function publishWith(known?: Connection, extras: PublishOptions = {}): OpensUpstream {
  return {
    // The build puts this code into a file at the top of `dist`.
    get module() {
      return new URL('index.js', import.meta.url).href;
    },
    async open({ project, name, settings }, host) {
      const { retryDelay, maxWait, acceptChanges } = settings;
      const connection = known ?? (await connect({ ...host, project }, { retryDelay, maxWait }));
      const path = workspacePath(project, name);
      const { run: last, pid } = existsSync(path) ? readSnapshot({ name, path }) : {};
      if (pid !== undefined)
        throw new IterateError(
          'WORKSPACE_BUSY',
          `Workspace '${name}' is already running (pid ${pid})`,
          {
            hint: `Watch it: claude-iterate logs -f ${name}`,
          },
        );
      const { fresh: isFresh } = settings;
      const run = isFresh ? undefined : last;
      const link = { ...readLink(path), ...(!run?.begun && { pushed: undefined }), ...extras.link };
      const { issue } = link;
      if (isFresh && (issue !== undefined || extras.round))
        throw new IterateError(
          'INVALID_OPTION',
          `--fresh is not for ${issue ? "an issue's run" : 'a round of feedback'}`,
          { hint: 'Leave it out.' },
        );
      const local = {
        name,
        run,
        link,
        isIssue: issue !== undefined,
        base: settings.base,
        acceptChanges,
        isFresh,
      };
      await connection.remote.checkPush(branchNameOf(name));
      const found = await readRemoteState(connection, local);
      // A reset does not take back what the forge has been charged, so the workspace goes on under a new name.
      const clone = (run?.begun && link.clone) || randomUUID().slice(0, 8);
      const account = await Account.open(connection, {
        issue,
        pullRequest:
          found.pullRequest?.state === 'open' && !found.isReplacing ? found.pullRequest : undefined,
        reply: extras.round?.reply,
        clone,
        ownUsd: run?.begun ? countedUsd(run) : 0,
        maxCostUsd: settings.maxCostUsd,
        redact: redactorFor(project, connection.env),
      });
      const lostCommits = await followRewrite(found, run);
      const start = { project, name, path, before: run, account, lostCommits };
      return new Publication(connection, found, {
        ...extras,
        ...start,
        link: { ...extras.link, issue, clone, earlier: found.earlier },
      });
    },
  };
}

/**
 * Moves the local branch to a rewrite that the user has accepted, since a merge would bring back what that took out.
 * Returns the landed commits that the remote never had, and whose work must be done again.
 */
async function followRewrite(
  { remoteBranch: { branch }, pushed, pullRequest, rewrittenFrom }: RemoteState,
  run: RunState | undefined,
): Promise<string[]> {
  if (!rewrittenFrom || !(pushed || pullRequest?.state === 'merged')) return [];
  const tip = await branch.readTip();
  if (pushed && tip !== pushed) await branch.move(pushed, tip);
  const last = run?.branch?.tip ?? rewrittenFrom;
  return (await branch.listCommits(rewrittenFrom, last)).map(({ commit }) => commit);
}
