import {
  type Host,
  prepareRun,
  type RunOrder,
  type RunResult,
  run,
  stopRun,
  type WorkersPlugin,
} from '@ci/plan-runner';
import type { OpensWorkers } from '@ci/plan-runner/internal';
import { type Project, Workspace } from '@ci/workspace';
import { dropJobs, stopJobs } from './left-jobs.js';
import { openWorkers } from './open-workers.js';

const plugin: OpensWorkers = {
  // The build puts this code into a file at the top of `dist`.
  get module() {
    return new URL('index.js', import.meta.url).href;
  },
  open: openWorkers,
  stopJobs,
  dropJobs,
};

/** Lets a run work on other machines. Give it to `run`, `detach`, `stopRun`, `resetWorkspace` or `deleteWorkspace`. */
export const workers: WorkersPlugin = plugin;

/**
 * Prepares a goal or a plan, and runs it on the workers that its options `queue` and `remote` name.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function runOnWorkers(
  order: RunOrder,
  host: Host & { project: Project },
): Promise<RunResult> {
  return run(await prepareRun({ ...order, ...host }), { ...host, workers });
}

/**
 * Stops a run, and also the `jobs` of a coordinator that was killed.
 * @throws IterateError if Redis cannot be used.
 */
export function stopOnWorkers(
  workspace: Workspace,
  { env }: { env: NodeJS.ProcessEnv },
): ReturnType<typeof stopRun> {
  return stopRun(workspace, { workers, env });
}
