import type { RunEvent } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { RunResult } from '../engine/run-job.js';
import type { Host, Job } from '../model/job.js';
import { progressWriter } from '../sources/plan/progress-file.js';
import { type PlanRequest, resolvePlan, withPlanDefaults } from '../sources/plan/resolve-plan.js';
import { protectedConfig } from '../sources/protected-config.js';
import { agentsNeededBy } from './agent-registry.js';
import { jobBasics } from './job-basics.js';
import { launch } from './with-run.js';
import { withWorkspace } from './with-workspace.js';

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
export async function runPlan(given: PlanRequest & Host): Promise<RunResult> {
  const request = await withPlanDefaults(given);
  const plan = await resolvePlan(request);
  const { name, source, steps, progressFile } = plan;
  // Done phases count too, since a phase is reopened if its check fails on the result.
  const neededAgents = agentsNeededBy(steps.filter(({ status }) => status !== 'skipped'));
  const progress = progressWriter(progressFile, plan.path);

  function onEvent(event: RunEvent, state: RunState): void {
    if (CHANGES_PROGRESS.has(event.type)) progress(state, event.type === 'run.finished');
    request.onEvent?.(event, state);
  }

  return withWorkspace({ ...request, name, neededAgents }, plan, (workspace, agentOf) => {
    const job: Job = {
      ...jobBasics(request, plan, workspace),
      source,
      steps,
      checks: plan.checks,
      stepNoun: 'phase',
      ownFiles: [progressFile],
      sourceFiles: plan.sourceFiles,
      protectedSettings: plan.protect(protectedConfig(request, workspace)),
      planFile: plan.planFile,
    };
    return launch({ job, agentOf }, { ...request, onEvent });
  });
}
