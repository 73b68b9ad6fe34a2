import type { RunEvent } from '@ci/schema';
import type { RunProgress } from '@ci/status';
import type { RunState } from '@ci/status/internal';
import type { Project, Workspace } from '@ci/workspace';
import type { Settings } from './settings.js';
import type { Upstream } from './upstream.js';
import type { Workers, WorkersParts } from './workers.js';

/** What a program lends to a run. */
export interface RunHost {
  /** Ends the run as `interrupted`. */
  signal?: AbortSignal;
  /** Gets each event, with how far the run has come after it. More types of event may be added. */
  onEvent?(this: void, event: RunEvent, progress: RunProgress): void;
  /** Gets the messages that belong to no event, such as a wait for the forge. */
  onNotice?(this: void, message: string): void;
  /** `workers` of `@ci/worker`. A run that has a `queue` is refused without it. */
  workers?: WorkersPlugin;
  /** `pullRequests` of `@ci/forge`. A run that has `pr` is refused without it. */
  upstream?: UpstreamPlugin;
}

/** A host, for the functions that prepare a run and start it in one call. */
export interface Host extends RunHost {
  /** The environment for the agent, the checks and git. Its secrets are kept out of events and logs. */
  env: NodeJS.ProcessEnv;
}

/** Lets runs work on other machines. */
export interface WorkersPlugin {
  /** The URL of the module that exports it, for a detached run to import. */
  readonly module: string;
  /** Stops the jobs that workers are still doing for a run, and returns their number. Their work so far is kept. */
  stopJobs(this: void, workspace: Workspace, request: { env: NodeJS.ProcessEnv }): Promise<number>;
  /** Drops the jobs of a run that will never be resumed, and deletes its refs from the remote. */
  dropJobs(
    this: void,
    workspace: Workspace,
    request: { queue: string; remote: string; root: string; env: NodeJS.ProcessEnv },
  ): Promise<void>;
}

/** Lets runs push their branch, and keep a pull request for it. */
export interface UpstreamPlugin {
  /** The URL of the module that exports it, for a detached run to import. */
  readonly module: string;
}

// The types below are what the engine really passes. Only the parts above are promised.

export interface StateHost extends Host {
  onEvent?(this: void, event: RunEvent, state: RunState): void;
}

export interface OpensWorkers extends WorkersPlugin {
  /** @throws IterateError if the queue or the remote cannot be used. */
  open(parts: WorkersParts): Promise<Workers>;
}

export interface OpensUpstream extends UpstreamPlugin {
  /** @throws IterateError if the forge cannot be used. */
  open(run: { project: Project; name: string; settings: Settings }, host: Host): Promise<Upstream>;
}
