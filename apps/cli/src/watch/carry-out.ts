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
import { notifying } from '../notify/notifying.js';

/** With `issue`, the goal is that issue's text. */
export type Order = RunOrder & { issue?: number };

interface Surroundings {
  project: Project;
  config: Config;
  warn: (message: string) => void;
}

/** BullMQ is loaded only for a run that has a queue. */
export const openWorkers: OpenWorkers = async (parts) =>
  (await import('@ci/worker/internal')).openWorkers(parts);

/** Runs an order of any kind, with its pull request if it is to have one. */
export function carryOut(
  order: Order,
  surroundings: Surroundings,
  host: StateHost,
): Promise<RunResult> {
  const { project, warn: onNotice } = surroundings;
  return withListeners(order.name, surroundings, host, async (given) => {
    if (order.kind === 'pipeline' || !wantsPullRequest(order, surroundings))
      return runOrder(order, { project, ...given, openWorkers });
    const { runIssue, runWithPullRequest } = await import('@ci/forge');
    const { issue, options } = order;
    const forgeHost = { ...given, project, onNotice, openWorkers };
    return issue === undefined
      ? runWithPullRequest(order, forgeHost)
      : runIssue({ ...forgeHost, issue, options });
  });
}

/** Has a run notify, and write its report into the summary of a CI job. */
export async function withListeners(
  name: string,
  { project, config, warn }: Surroundings,
  host: StateHost,
  start: (host: StateHost) => Promise<RunResult>,
): Promise<RunResult> {
  const result = await notifying(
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

/** The config's `pr` is for runs that can have a branch. */
function wantsPullRequest(
  { name, options = {} }: Order,
  { project, config }: Surroundings,
): boolean {
  if (options.pr !== undefined || !config.pr) return options.pr === true;
  const path = workspacePath(project, name);
  const run = existsSync(path) ? readSnapshot({ name, path }).run : undefined;
  return run?.begun ? run.start?.branch !== undefined : options.branch !== false;
}
