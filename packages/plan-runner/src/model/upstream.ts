import type { EventOf, RunEvent } from '@ci/schema';
import type { Incoming } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';

/** Where a run's branch goes once the run has ended. Every commit named here has already been fetched. */
export interface Upstream {
  base: RunBase;
  /** The tip of the run's branch on the upstream, if the branch has been pushed. */
  pushed?: string;
  /** The last commit of a pull request that has been merged. A branch that has nothing newer begins again at the base. */
  merged?: string;
  /** The landed commits that the branch has lost to an accepted rewrite, before they were ever pushed. */
  lostCommits: string[];
  /** When the run must have ended, since the upstream cannot be reached for much longer. */
  endsAt?: number;
  /** The ids of the notes that another clone may have left, and has acted on. */
  answeredNotes: string[];
  warnings: string[];
  /** The environment for the run, in which the forge's token is hidden. */
  env: NodeJS.ProcessEnv;
  /** What the same work has cost in other clones. It counts towards the cost cap. */
  spentElsewhereUsd: number;
  /** Records the run's spending before a call is made. If it throws, the call is not made. */
  charge(spending: Committed): Promise<void>;
  /** Records the run's spending after a call. It never throws, since the charge then stands. */
  settle(spending: Committed): Promise<void>;
  /** @throws IterateError if the branch, as it is to begin, may not be published. */
  vet(branch: { base: string; tip: string }): Promise<void>;
  onEvent(event: RunEvent, state: RunState): void;
  /** The commits that the branch must contain before it is proven, with the base's if `withBase`. Called once all steps are done. */
  listIncoming(withBase: boolean): Promise<Incoming[]>;
  /**
   * Called with the run's last event, before that event is recorded. If it throws, the run has not
   * completed.
   */
  deliver(end: EventOf<'run.finished'>): Promise<EventOf<'run.finished'>['pullRequest']>;
  /** Why `deliver` has returned no pull request. */
  explainNoPullRequest(): string;
}

/** The branch that a run is meant for, and the commit at which new work begins. */
export interface RunBase {
  name?: string;
  commit: string;
}

/** What a run has spent, and what it has set aside for the calls that are under way. */
export interface Committed {
  usd: number;
  heldUsd: number;
}
