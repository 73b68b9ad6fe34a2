import manifest from '../../package.json' with { type: 'json' };

/** A coordinator and its workers must have the same. */
export const VERSION: string = manifest.version;

export const PREFIX = 'claude-iterate';

/** How long Redis keeps what nobody has cleared away. */
export const KEEP_MS = 7 * 86_400_000;

/** Jobs that call no agent go to this queue, from which every worker takes. No agent can have its name. */
export const NO_AGENT = '';

export const KEYS = {
  /** The ids of the workers, and what each last said of itself. */
  workers: `${PREFIX}:workers`,
  worker: (id: string): string => `${PREFIX}:worker:${id}`,
  /** A hash: `holder` is who has taken the job, and `wish` is `stop` or `drop`. */
  job: (id: string): string => `${PREFIX}:job:${id}`,
  messages: (id: string): string => `${PREFIX}:job:${id}:messages`,
  /** A run's open jobs, each with its queue. */
  run: (id: string): string => `${PREFIX}:run:${id}`,
  /** Channels that only spare their listeners a wait for the next look. */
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
