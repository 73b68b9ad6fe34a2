import type { EventOf } from '@ci/schema';
import { QUEUE_PASSWORD } from './workers.js';

/** The variable that holds a forge's token. The token is masked, and given to no agent or command. */
export const FORGE_TOKEN = 'CLAUDE_ITERATE_FORGE_TOKEN';

/** Where a run's branch goes once the run has ended. Every commit named here has already been fetched. */
export interface Upstream {
  /** The commit at which a new branch begins. By default that is the user's HEAD. */
  start?: string;
  /** The tip of the run's branch on the upstream, if the branch has been pushed. */
  pushed?: string;
  warnings: string[];
  /** The commits that the branch must contain before it is proven. Called once all steps are done. */
  listIncoming(): Promise<Incoming[]>;
  /**
   * Called with the run's last event, before that event is recorded. If it throws, the run has not
   * completed.
   */
  deliver(end: EventOf<'run.finished'>): Promise<EventOf<'run.finished'>['pullRequest']>;
}

export interface Incoming {
  commit: string;
  /** The name to show to people, such as `origin/main`. */
  name: string;
  /**
   * Whether the commit is on the base branch that the work will be merged into, and so is not part
   * of the work.
   */
  isBase?: boolean;
}

/** Removes the runner's own secrets from an environment that is meant for agents and commands. */
export function withoutOwnSecrets({
  [FORGE_TOKEN]: _token,
  [QUEUE_PASSWORD]: _password,
  ...env
}: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env;
}
