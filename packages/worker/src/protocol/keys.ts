import manifest from '../../package.json' with { type: 'json' };

/** A coordinator and its workers must have the same version. */
export const VERSION: string = manifest.version;

export const PREFIX = 'claude-iterate';

/** How long Redis keeps keys that nobody has deleted. */
export const KEEP_MS = 7 * 86_400_000;

/**
 * The agent name for jobs that call no agent. Every worker takes from that queue, and no real agent
 * can have this name.
 */
export const NO_AGENT = '';

export const KEYS = {
  /** The set of all workers' ids. `worker` is the key of one worker's latest presence. */
  workers: `${PREFIX}:workers`,
  worker: (id: string): string => `${PREFIX}:worker:${id}`,
  /** A hash: `holder` is who has taken the job, and `wish` is `stop` or `drop`. */
  job: (id: string): string => `${PREFIX}:job:${id}`,
  messages: (id: string): string => `${PREFIX}:job:${id}:messages`,
  /** A run's open jobs, each with its queue. */
  run: (id: string): string => `${PREFIX}:run:${id}`,
  /** Set once a run has been reset or deleted, so that workers delete what they hold of it. */
  forgotten: (id: string): string => `${PREFIX}:run:${id}:forgotten`,
  /** Pub/sub channels. They only wake their listeners early, since the listeners also poll. */
  jobAdded: (remoteId: string): string => `${PREFIX}:added:${remoteId}`,
  messageSent: (runId: string): string => `${PREFIX}:sent:${runId}`,
};

/** Each queue has the jobs that one kind of worker can do. */
export function queueName(remoteId: string, agent: string): string {
  return [VERSION, remoteId, agent === NO_AGENT ? 'checks' : `agent-${agent}`].join('-');
}

export function refsOf(runId: string): string {
  return `refs/claude-iterate/jobs/${runId}`;
}
