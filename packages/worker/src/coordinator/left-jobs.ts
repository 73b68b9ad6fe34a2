import { runIdOf } from '@ci/plan-runner/internal';
import type { Workspace } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { resolveRemote, SharedRemote } from '../git/shared-remote.js';
import { KEEP_MS, KEYS, refsOf } from '../protocol/keys.js';
import { connect } from '../redis.js';
import { JobQueues, stopJob } from './job-queues.js';

interface Request {
  queue: string;
  remote: string;
  /** The project's folder. */
  root: string;
  env: NodeJS.ProcessEnv;
}

/**
 * Drops the jobs of a run that will never be resumed, which ends their agents, and deletes the
 * run's refs from the remote and its files from the workers.
 * @throws IterateError if Redis or the remote cannot be used.
 */
export async function dropJobs(workspace: Workspace, request: Request): Promise<void> {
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
      await redis.set(KEYS.forgotten(runId), 1, 'PX', KEEP_MS);
    } finally {
      await queues.close();
      redis.disconnect();
    }
  } finally {
    await remote.delete(await remote.list(refsOf(runId)));
  }
}

/** Stops the jobs that workers are still doing for a coordinator that was killed, and returns their number. */
export async function stopJobs(
  workspace: Workspace,
  { env }: { env: NodeJS.ProcessEnv },
): Promise<number> {
  const { start, steps = [] } = readSnapshot(workspace).run ?? {};
  const ids = steps.flatMap(({ job }) => job?.id ?? []);
  const queue = start?.options?.queue;
  if (!queue || ids.length === 0) return 0;
  const redis = await connect(queue, env);
  await Promise.all(ids.map((id) => stopJob(redis, id))).finally(() => redis.disconnect());
  return ids.length;
}
