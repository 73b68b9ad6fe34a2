import { rmSync } from 'node:fs';
import type { RunEvent } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { workspaceFile } from '@ci/workspace/internal';
import type { Host } from '../engine/job.js';
import { type RunResult, runJob } from '../engine/run-job.js';
import { openSite } from '../sites/open-site.js';
import { guardedConfig } from '../start/guarded-config.js';
import { agentFor } from '../start/resolve-start.js';
import { withWorkspace } from '../start/with-workspace.js';
import { guardedPlan } from './guarded-plan.js';
import { writeProgress } from './progress-file.js';
import { type PlanRequest, resolvePlan } from './resolve-plan.js';

const CHANGES_PROGRESS = new Set<RunEvent['type']>([
  'run.started',
  'attempt.started',
  'attempt.finished',
  'step.finished',
  'run.finished',
]);

/**
 * Runs a plan's phases, each with a fresh agent, until all are proven done or none can get further.
 * Called again, it resumes.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function runPlan(request: PlanRequest & Host): Promise<RunResult> {
  const { project, options = {} } = request;
  const plan = await resolvePlan(request);
  const { name, source, steps, settings, warnings, progressFile } = plan;
  const agent = agentFor(request, plan);

  function onEvent(event: RunEvent, state: RunState): void {
    try {
      if (event.type === 'run.started')
        rmSync(workspaceFile(plan.path, 'progress'), { force: true });
      if (CHANGES_PROGRESS.has(event.type)) writeProgress(progressFile, state);
    } catch {
      // It is only a view. A full disk ends the run when the journal meets it.
    }
    request.onEvent?.(event, state);
  }

  return withWorkspace({ ...request, name }, plan, (workspace) => {
    const guarded = guardedPlan(guardedConfig(request, workspace), plan);
    const job = { project, workspace, source, steps, settings, options, warnings, guarded };
    return runJob(
      { ...job, agentOf: () => agent, openSite, ownFiles: [progressFile] },
      { ...request, onEvent },
    );
  });
}
