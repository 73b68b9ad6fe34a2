import { type Host, type RunResult } from '@ci/plan-runner';
import { type RunOrder, runOrder } from '@ci/plan-runner/internal';
import type { Project } from '@ci/workspace';
import { openWorkers } from './open-workers.js';

/**
 * Runs a goal or a plan on workers. `order` has the fields of `runGoal` or `runPlan`, and its
 * options `queue` and `remote` say where the workers are.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export function runOnWorkers(
  order: Exclude<RunOrder, { kind: 'pipeline' }>,
  host: Host & { project: Project },
): Promise<RunResult> {
  return runOrder(order, { ...host, openWorkers });
}
