import type { Conclusion } from '@ci/schema';
import type { Executor } from './attempt.js';
import type { CheckRunner } from './check-runner.js';
import type { EventLog } from './event-log.js';
import type { Gate } from './gate.js';
import type { StepWorks } from './integrator.js';
import type { Job } from './job.js';
import type { TimeAccount } from './time-account.js';

/** The other machines that run a run's attempts and checks. */
export interface Workers {
  /** Call this once the start is recorded, with the branch's commit. */
  begin(tip: string): Promise<void>;
  runCheck: CheckRunner;
  /** The `local` executor is used only to close an attempt whose worker is lost. */
  createExecutor(local: Executor, works: StepWorks): Executor;
  /** Call this once the signal has aborted. It is safe to call twice. */
  close(): Promise<void>;
}

export interface WorkersParts {
  job: Job;
  /** An id that stays the same over all starts of the workspace. */
  runId: string;
  log: EventLog;
  env: NodeJS.ProcessEnv;
  gate: Gate;
  time: TimeAccount;
  signal: AbortSignal;
  /** Ends the run. */
  halt(this: void, conclusion: Conclusion): void;
  onHiddenOutput(this: void, command: string, output: string): void;
}
