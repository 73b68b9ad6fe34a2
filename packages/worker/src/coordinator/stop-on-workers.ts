import { stopRun } from '@ci/plan-runner';
import type { Workspace } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { connect } from '../redis.js';
import { stopJob } from './job-queues.js';

/**
 * Does what `stopRun` does. If the run's coordinator was killed, it also stops the `jobs` that
 * workers are still doing for it. Their work so far is kept for the next start.
 * @throws IterateError if Redis cannot be used.
 */
export async function stopOnWorkers(
  workspace: Workspace,
  { env }: { env: NodeJS.ProcessEnv },
): Promise<{ wasRunning: boolean; leftovers: number; jobs: number }> {
  const stopped = await stopRun(workspace);
  const { start, steps = [] } = readSnapshot(workspace).run ?? {};
  const ids = steps.flatMap(({ job }) => job?.id ?? []);
  const queue = start?.options?.queue;
  if (stopped.wasRunning || !queue || ids.length === 0) return { ...stopped, jobs: 0 };
  const redis = await connect(queue, env);
  await Promise.all(ids.map((id) => stopJob(redis, id))).finally(() => redis.disconnect());
  return { ...stopped, jobs: ids.length };
}
