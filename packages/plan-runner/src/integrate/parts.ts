import type { CommandSandbox } from '@ci/sandbox/internal';
import type { EventLog } from '../model/event-log.js';
import type { Gate } from '../model/gate.js';
import type { Integrator } from '../model/integrator.js';
import type { Job } from '../model/job.js';
import type { Upstream } from '../model/upstream.js';
import type { Workers } from '../model/workers.js';
import type { Shell } from '../places/shell.js';
import type { RunProtection } from '../protection/run-protection.js';

/** What every integrator is made from. */
export interface IntegratorParts {
  job: Job;
  log: EventLog;
  protection: RunProtection;
  gate: Gate;
  shell: Shell;
  /** Absent when commands run unconfined, or on workers. */
  sandbox?: CommandSandbox;
  env: NodeJS.ProcessEnv;
  mark: string;
  upstream?: Upstream;
  workers?: Workers;
  /** Aborts when the run stops. */
  signal: AbortSignal;
}

/** @throws IterateError if the start must be refused. In that case nothing has been changed. */
export type OpenIntegrator = (parts: IntegratorParts) => Promise<Integrator>;
