import { appendFileSync } from 'node:fs';
import {
  prepareRun,
  type RunHost,
  type RunOrder,
  type RunResult,
  run,
  stopRun,
} from '@ci/plan-runner';
import { type Config, toIterateError } from '@ci/schema';
import type { Project, Workspace } from '@ci/workspace';
import { readSnapshot, workspacePath } from '@ci/workspace/internal';
import { withNotifications } from '../notify/with-notifications.js';
import type { StateHost } from './state-host.js';

/** With `issue`, the goal is that issue's text. */
export type Order = RunOrder & { name: string; issue?: number };

interface RunContext {
  project: Project;
  config: Config;
  warn: (message: string) => void;
}

/** BullMQ is loaded only for a run that has a queue. */
async function workersFor(queue: string | undefined): Promise<RunHost['workers']> {
  return queue ? (await import('@ci/worker')).workers : undefined;
}

/** Stops a run, and the jobs that it has left on workers if it was killed. */
export async function stopWithJobs(workspace: Workspace): ReturnType<typeof stopRun> {
  const workers = await workersFor(readSnapshot(workspace).run?.start?.options.queue);
  return stopRun(workspace, { workers, env: process.env });
}

/** Prepares an order and runs it, with the workers and the forge that its settings ask for. */
export function executeOrder(
  { issue, ...order }: Order,
  context: RunContext,
  host: StateHost,
): Promise<RunResult> {
  const { project, warn: onNotice } = context;
  return withListeners(order.name, context, host, async (given) => {
    if (issue !== undefined) {
      const { options } = order;
      const workers = await workersFor(options?.queue);
      return (await import('@ci/forge')).runIssue({
        ...given,
        project,
        onNotice,
        workers,
        issue,
        options,
      });
    }
    const prepared = await prepareRun({ ...order, project, env: given.env });
    const { pr, queue } = prepared.settings;
    const upstream = pr.value ? (await import('@ci/forge')).pullRequests : undefined;
    return run(prepared, { ...given, onNotice, upstream, workers: await workersFor(queue.value) });
  });
}

/**
 * Starts a run with notifications. In a GitHub Actions job, also adds its report to the job
 * summary.
 */
export async function withListeners(
  name: string,
  { project, config, warn }: RunContext,
  host: StateHost,
  start: (host: StateHost) => Promise<RunResult>,
): Promise<RunResult> {
  const result = await withNotifications(
    { project, name, path: workspacePath(project, name), config, warn },
    host,
    start,
  );
  const { GITHUB_STEP_SUMMARY: summary } = process.env;
  try {
    if (summary) {
      const { renderReport } = await import('@ci/report');
      appendFileSync(
        summary,
        await renderReport({ project, name, env: process.env, format: 'markdown' }),
      );
    }
  } catch (error) {
    warn(`The job's summary was not written: ${toIterateError(error).message}`);
  }
  return result;
}
