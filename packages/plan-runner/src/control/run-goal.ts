import type { Step } from '@ci/schema/internal';
import type { RunResult } from '../engine/run-job.js';
import type { Host, Job } from '../model/job.js';
import { withAuto } from '../sources/auto.js';
import { compileGoal } from '../sources/goal/compile-goal.js';
import { protectedGoalSettings } from '../sources/goal/protected-settings.js';
import { type Goal, type GoalRequest, resolveGoal } from '../sources/goal/resolve-goal.js';
import { agentsNeededBy, type NeededAgents } from './agent-registry.js';
import { jobBasics } from './job-basics.js';
import { type Preview, type PreviewRequest, previewStart, visibleAmong } from './preview.js';
import { type Launch, launch } from './with-run.js';
import { withWorkspace } from './with-workspace.js';

const FILES = { ownFiles: [], sourceFiles: [] };

/**
 * Runs a goal until it is proven done or cannot get further. Called again, it resumes.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function runGoal(given: GoalRequest & Host): Promise<RunResult> {
  const request = await withAuto(given, 'goal');
  return withGoal(request, await resolveGoal(request), (what) => launch(what, request));
}

/** Compiles a goal to a job, and holds its locks while `body` runs. */
export async function withGoal<Result>(
  request: GoalRequest & Host & { neededAgents?: NeededAgents },
  goal: Goal,
  body: (what: Launch, step: Step) => Promise<Result>,
): Promise<Result> {
  const { neededAgents = agentsNeededBy([{ policy: goal.settings }]) } = request;
  return withWorkspace({ ...request, neededAgents }, goal, (workspace, agentOf) => {
    const step = compileGoal(request.name, goal);
    const job: Job = {
      ...jobBasics(request, goal, workspace),
      promptDigest: goal.promptDigest,
      source: { kind: 'goal' },
      steps: [step],
      protectedSettings: protectedGoalSettings(request, goal, workspace),
    };
    return body({ job, agentOf }, step);
  });
}

/** Says what {@link runGoal} would do. It writes nothing, and needs no agent. */
export async function previewGoal(given: GoalRequest & PreviewRequest): Promise<Preview> {
  const request = await withAuto(given, 'goal');
  const goal = await resolveGoal(request);
  const { id, title, dependsOn, checks } = compileGoal(request.name, goal);
  return {
    steps: [{ id, title, dependsOn, checks: visibleAmong(checks, goal.settings) }],
    ...(await previewStart(request, goal, [{ checks }], FILES)),
  };
}
