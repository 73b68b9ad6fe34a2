import { runIdOf } from '@ci/plan-runner/internal';
import type { Workspace } from '@ci/workspace';
import { resolveRemote, SharedRemote } from '../git/shared-remote.js';
import { refsOf } from '../protocol/keys.js';
import { connect } from '../redis.js';
import { JobQueues } from './job-queues.js';

interface Request {
  queue: string;
  remote: string;
  /** The project's folder. */
  root: string;
  env: NodeJS.ProcessEnv;
}

/**
 * Drops the jobs of a run that will never be resumed, which ends their agents, and deletes the
 * run's refs from the remote.
 * @throws IterateError if Redis or the remote cannot be used.
 */
export async function dropRun(workspace: Workspace, request: Request): Promise<void> {
  const { queue, root, env } = request;
  const runId = await runIdOf(workspace);
  const url = await resolveRemote(request.remote, root, env);
  const remote = new SharedRemote(url, { root, env, signal: AbortSignal.abort(), onNotice() {} });
  // The refs go last, since a worker can push more until its job is dropped.
  try {
    const redis = await connect(queue, env);
    const queues = new JobQueues(redis, { remoteId: remote.id, runId });
    try {
      await Promise.all((await queues.list()).map((id) => queues.drop(id)));
    } finally {
      await queues.close();
      redis.disconnect();
    }
  } finally {
    await remote.delete(await remote.list(refsOf(runId)));
  }
}
