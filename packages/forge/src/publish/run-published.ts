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
import { IterateError } from '@ci/schema';
import { readSnapshot, workspacePath } from '@ci/workspace/internal';
import { type Connection, connect, type ForgeRequest } from '../connect/connect.js';
import { readLink } from './link-file.js';
import { Publication, type PublishOptions } from './publication.js';
import { readRemoteState } from './remote-state.js';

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
    const refusal = extras.spending?.findRefusal(prepared);
    if (!refusal) return run(prepared, { ...shown, upstream: publishWith(connection, extras) });
    host.onNotice?.(`${order.name}: ${refusal.reason}. ${refusal.hint}`);
    return { ...refusal, isRefused: true };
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
      const { run, pid } = existsSync(path) ? readSnapshot({ name, path }) : {};
      if (pid !== undefined)
        throw new IterateError(
          'WORKSPACE_BUSY',
          `Workspace '${name}' is already running (pid ${pid})`,
          {
            hint: `Watch it: claude-iterate logs -f ${name}`,
          },
        );
      const { pushed: lastPushed, issue } = { ...readLink(path), ...extras.link };
      const hasBegun = run?.begun === true;
      const found = await readRemoteState(connection, {
        name,
        hasBegun,
        lastPushed,
        acceptChanges,
      });
      // A watcher's own checkout grows stale, so work on an issue begins at the remote's base branch.
      const isStale =
        issue !== undefined &&
        (await found.branch.isBehind(connection.repository.head, found.baseTip));
      const start = isStale ? found.baseTip : undefined;
      return new Publication(connection, found, { ...extras, project, name, hasBegun, start });
    },
  };
}
