import type { EventOf, RunEvent } from '@ci/schema';
import type { RunState } from '@ci/status/internal';

/** Where a run's branch goes once the run has ended. Every commit named here has already been fetched. */
export interface Upstream {
  /** The commit at which a new branch begins. By default that is the user's HEAD. */
  start?: string;
  /** The tip of the run's branch on the upstream, if the branch has been pushed. */
  pushed?: string;
  warnings: string[];
  /** The environment for the run, in which the forge's token is hidden. */
  env: NodeJS.ProcessEnv;
  /** What the same work has cost in other clones. It counts towards the cost cap. */
  spentElsewhereUsd: number;
  onEvent(event: RunEvent, state: RunState): void;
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
