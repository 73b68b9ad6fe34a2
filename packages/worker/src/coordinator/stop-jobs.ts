import { connect } from '../redis.js';
import { stopJob } from './job-queues.js';

/**
 * Ends the agents of jobs whose coordinator is gone. Their work so far is kept for the next start.
 * @throws IterateError if Redis cannot be used.
 */
export async function stopJobs(
  ids: string[],
  { queue, env }: { queue: string; env: NodeJS.ProcessEnv },
): Promise<void> {
  const redis = await connect(queue, env);
  await Promise.all(ids.map((id) => stopJob(redis, id))).finally(() => redis.disconnect());
}
