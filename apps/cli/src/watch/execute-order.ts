import { appendFileSync, existsSync } from 'node:fs';
import { type RunResult } from '@ci/plan-runner';
import {
  type OpenWorkers,
  type RunOrder,
  runOrder,
  type StateHost,
} from '@ci/plan-runner/internal';
import { type Config, toIterateError } from '@ci/schema';
import { type Project } from '@ci/workspace';
import { readSnapshot, workspacePath } from '@ci/workspace/internal';
import { withNotifications } from '../notify/with-notifications.js';

/** With `issue`, the goal is that issue's text. */
export type Order = RunOrder & { issue?: number };

interface RunContext {
  project: Project;
  config: Config;
  warn: (message: string) => void;
}

/** BullMQ is loaded only for a run that has a queue. */
export const openWorkers: OpenWorkers = async (parts) =>
  (await import('@ci/worker/internal')).openWorkers(parts);

/** Runs a goal, plan or pipeline, and opens a pull request for it if one is wanted. */
export function executeOrder(
  order: Order,
  context: RunContext,
  host: StateHost,
): Promise<RunResult> {
  const { project, warn: onNotice } = context;
  return withListeners(order.name, context, host, async (given) => {
    if (order.kind === 'pipeline' || !wantsPullRequest(order, context))
      return runOrder(order, { project, ...given, openWorkers });
    const { runIssue, runWithPullRequest } = await import('@ci/forge');
    const { issue, options } = order;
    const forgeHost = { ...given, project, onNotice, openWorkers };
    return issue === undefined
      ? runWithPullRequest(order, forgeHost)
      : runIssue({ ...forgeHost, issue, options });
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
    { name, path: workspacePath(project, name), config, warn },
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

/**
 * An explicit `pr` option decides. The config's `pr` applies only to runs that can have a branch.
 */
function wantsPullRequest({ name, options = {} }: Order, { project, config }: RunContext): boolean {
  if (options.pr !== undefined || !config.pr) return options.pr === true;
  const path = workspacePath(project, name);
  const run = existsSync(path) ? readSnapshot({ name, path }).run : undefined;
  return run?.begun ? run.start?.branch !== undefined : options.branch !== false;
}
