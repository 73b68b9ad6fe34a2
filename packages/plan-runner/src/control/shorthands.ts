import type { RunResult } from '../engine/run-job.js';
import type { Host } from '../model/host.js';
import type { Preview } from '../model/preview.js';
import type { PipelinePreview, PipelineRequest } from '../pipeline/resolve-pipeline.js';
import type { GoalRequest } from '../sources/goal/resolve-goal.js';
import type { PlanPreview } from '../sources/plan/describe-plan.js';
import type { PlanRequest } from '../sources/plan/resolve-plan.js';
import type { StartRequest } from '../sources/resolve-start.js';
import { prepareRun, resolveRun } from './prepare-run.js';
import { preview } from './preview.js';
import { run } from './run.js';

// Each of these prepares a run, and starts or previews it in the same call.

/**
 * Runs a goal until it is proven done or cannot get further. Called again, it resumes.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function runGoal(request: GoalRequest & Host): Promise<RunResult> {
  return run(await prepareRun({ ...request, kind: 'goal' }), request);
}

/** Like {@link runGoal}, for a plan's phases. Each gets a fresh agent. */
export async function runPlan(request: PlanRequest & Host): Promise<RunResult> {
  return run(await prepareRun({ ...request, kind: 'plan' }), request);
}

/**
 * Like `runGoal`, for a pipeline's steps. Each works in a folder of its own. Called again with the same
 * input, it carries on a run that is unfinished, and otherwise begins a new one.
 */
export async function runPipeline(request: PipelineRequest & Host): Promise<RunResult> {
  return run(await prepareRun({ ...request, kind: 'pipeline' }), request);
}

/**
 * Resumes whatever a workspace last ran, with the options that it had. Options given here override
 * those. A paused run is still live, so use `unpauseRun` for it instead.
 */
export async function resumeRun(request: StartRequest & Host): Promise<RunResult> {
  return run(await prepareRun({ ...request, kind: undefined }), request);
}

/** Says what {@link runGoal} would do. Without `env`, neither the repository nor `PATH` is inspected. */
export async function previewGoal(request: GoalRequest): Promise<Preview> {
  return preview(await resolveRun({ ...request, kind: 'goal' }));
}

/** Says what {@link runPlan} would do. */
export async function previewPlan(request: PlanRequest): Promise<PlanPreview> {
  return (await preview(await resolveRun({ ...request, kind: 'plan' }))) as PlanPreview;
}

/** Says what {@link runPipeline} would do. */
export async function previewPipeline(request: PipelineRequest): Promise<PipelinePreview> {
  return (await preview(await resolveRun({ ...request, kind: 'pipeline' }))) as PipelinePreview;
}
