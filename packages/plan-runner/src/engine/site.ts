import type { AgentRequest, Wrapper } from '@ci/agent/internal';
import type { Checkpoints } from '@ci/sandbox/internal';
import type { Changes, Conclusion } from '@ci/schema/internal';
import type { Guard } from '../terms/guard.js';
import type { Job, Step } from './job.js';
import type { Recorder } from './recorder.js';
import type { Run } from './run.js';

/** Where a run's steps work, and how their work becomes its result. A conclusion from a method ends the step. */
export interface Site<Placed extends PlacedStep = PlacedStep> {
  /** Watches the settings, and in place the protected files too. */
  readonly guard: Guard;
  /** Readies the site, once the start is accepted. */
  begin(): Promise<void>;
  /** Gives a step its place, as it left it. */
  enter(run: Run, step: Step): Promise<Placed | Conclusion>;
  /** Gives a place in which to check a step's work as it stands, if the site keeps any. */
  visit?(run: Run, step: Step): Promise<TrackedStep | Conclusion>;
  /** Makes an attempt, and records what it did. */
  work(run: Run, step: Placed): Promise<Conclusion | undefined>;
  /** Is called when no step is being readied for its agent, so that chores now delay none. */
  whileWaiting?(run: Run): void;
  /** Runs the checks on an attempt's work. Gives false if they were cut short. */
  check(run: Run, step: Placed): Promise<boolean>;
  exhibit(run: Run, step: Placed): Promise<Exhibit>;
  /** Adds proven work to the result. If it no longer holds there, the step's state says why. */
  land?(run: Run, step: Placed): Promise<Conclusion | undefined>;
  /** What the run has changed on balance, over all of its starts. */
  changes(): Promise<Changes['files']>;
  /** It may be called again. */
  close(): Promise<void>;
}

export interface SiteParts {
  job: Job;
  recorder: Recorder;
  env: NodeJS.ProcessEnv;
  mark: string;
}

/** A step, with the folder that it works in. */
export interface PlacedStep extends Step {
  root: string;
  /** Confines its agents and commands. */
  wrapper?: Wrapper;
}

/** One that works on the project's files, or a worktree of them. */
export interface TrackedStep extends PlacedStep {
  checkpoints: Checkpoints;
  guard: Guard;
}

/** What a reviewer is shown of a step's work, and what else it may read. */
export interface Exhibit {
  files: string[];
  patch: { text: string; cut: boolean };
  /** Whether it is known what the files were before. */
  hasBaseline: boolean;
  reach: Pick<AgentRequest['access'], 'folders' | 'files'>;
}
