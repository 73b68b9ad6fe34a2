import type { EventOf } from '@ci/schema';
import { QUEUE_PASSWORD } from './workers.js';

/** The variable in which a host has a forge's token. It is masked, and given to no agent or command. */
export const FORGE_TOKEN = 'CLAUDE_ITERATE_FORGE_TOKEN';

/** Where a run's branch goes once the run has ended. Every commit that it names has been fetched. */
export interface Upstream {
  /** The commit at which a new branch begins, if that is not the user's. */
  start?: string;
  /** The branch's tip there, if it has one. */
  pushed?: string;
  warnings: string[];
  /** The commits that the branch must hold before it is proven. It is asked once all steps are done. */
  listIncoming(): Promise<Incoming[]>;
  /** Is given the run's last event before that is recorded. If it throws, the run has not completed. */
  deliver(end: EventOf<'run.finished'>): Promise<EventOf<'run.finished'>['pullRequest']>;
}

export interface Incoming {
  commit: string;
  /** For people: `origin/main`. */
  name: string;
  /** Whether it is of the branch that the work is meant for, and so no part of that work. */
  isBase?: boolean;
}

/** The environment for agents and commands, which lacks the runner's own secrets. */
export function withoutOwnSecrets({
  [FORGE_TOKEN]: _token,
  [QUEUE_PASSWORD]: _password,
  ...env
}: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return env;
}
