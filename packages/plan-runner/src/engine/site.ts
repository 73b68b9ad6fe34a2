import type { Checkpoints } from '@ci/sandbox';
import type { Changes, Conclusion } from '@ci/schema';
import type { Guard } from '../terms/guard.js';
import type { Step } from './job.js';
import type { Run } from './run.js';

/** Where a run's steps work, and how their work becomes its result. */
export interface Site {
  /** Watches the settings, and in place the protected files too. */
  readonly guard: Guard;
  /** Whether agents are kept from the workspace's journal and settings. */
  readonly isSandboxed: boolean;
  /** Readies the site, once the start is accepted. */
  begin(): Promise<void>;
  /** Gives a step its place, as it left it, or the reason that it cannot have one. */
  enter(run: Run, step: Step): Promise<PlacedStep | Conclusion>;
  /** Gives a place in which to look at a step's work as it stands. */
  visit(run: Run, step: Step): Promise<PlacedStep | Conclusion>;
  /** Is called when no step is being readied for its agent, so that chores now delay none. */
  whileWaiting(run: Run): void;
  /** Runs the checks on an attempt's work. Gives false if they were cut short. */
  check(run: Run, step: PlacedStep): Promise<boolean>;
  /** Adds proven work to the result. If it no longer holds there, the step's state says why. */
  land(run: Run, step: PlacedStep): Promise<void>;
  /** What the run has changed on balance, over all of its starts. */
  changes(): Promise<Changes['files']>;
  /** It may be called again. */
  close(): Promise<void>;
}

/** A step, with the folder that it works in. */
export interface PlacedStep extends Step {
  root: string;
  checkpoints: Checkpoints;
  guard: Guard;
}
