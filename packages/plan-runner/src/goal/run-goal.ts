import { type Lock, oneLine } from '@ci/files';
import { gitVersion } from '@ci/sandbox';
import type { StepOutline } from '@ci/schema';
import { readStatusFile } from '@ci/status';
import {
  createWorkspace,
  hideWorkspacesFromGit,
  lockProjectFiles,
  lockWorkspace,
  openWorkspace,
  workspaceFile,
} from '@ci/workspace';
import { digestText } from '../engine/digest.js';
import { type Host, type Job, type Step } from '../engine/job.js';
import { type RunResult, runJob } from '../engine/run-job.js';
import { guardedSettings, remembered } from './guarded-settings.js';
import { agentFor, essenceOf, type Goal, type GoalRequest, resolveGoal } from './resolve-goal.js';

/** What a run would do. */
export interface Preview {
  steps: Pick<StepOutline, 'id' | 'title' | 'dependsOn' | 'checks'>[];
  protect: string[];
  verify: boolean;
  warnings: string[];
}

/**
 * Runs a goal until it is proven done or cannot get further. Called again, it resumes.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function runGoal(request: GoalRequest & Host): Promise<RunResult> {
  return withJob(request, (job) => runJob(job, request));
}

/** Compiles a goal to a job, and holds its locks while `body` runs. */
export async function withJob<Result>(
  request: GoalRequest & Host,
  body: (job: Job & { steps: [Step] }) => Promise<Result>,
): Promise<Result> {
  const { project, name, env, options = {} } = request;
  const goal = await resolveGoal(request);
  const agent = agentFor(request, goal);
  await gitVersion(project.root, env);

  const locks: Lock[] = [];
  try {
    hideWorkspacesFromGit(project);
    if (goal.exists) locks.push(lockWorkspace({ name, path: goal.path }));
    locks.push(lockProjectFiles(project));
    const workspace = goal.exists
      ? await openWorkspace(project, name)
      : await createWorkspace(project, name, {
          ...options,
          instructions: goal.task,
          config: remembered(options),
        });
    if (!goal.exists) locks.push(lockWorkspace(workspace));

    const { settings, promptDigest, warnings } = goal;
    const guarded = guardedSettings(request, goal, workspace);
    const steps: [Step] = [toStep(goal)];
    return await body({
      project,
      workspace,
      steps,
      settings,
      agent,
      options,
      promptDigest,
      warnings,
      guarded,
    });
  } finally {
    for (const lock of locks) lock.release();
  }
}

/** Says what {@link runGoal} would do. It writes nothing, and needs no agent. */
export async function previewGoal(request: GoalRequest): Promise<Preview> {
  const goal = await resolveGoal(request);
  const { id, title, dependsOn, checks } = toStep(goal);
  const { protect, verify } = goal.settings;
  const altered = request.options?.acceptChanges ? [] : (goal.run?.breaches ?? []);
  const warnings = [
    ...goal.warnings,
    ...altered.map(
      ({ name }) =>
        `${name} changed while an agent was running. Unless it has been put back, the run needs --accept-changes.`,
    ),
  ];
  return { steps: [{ id, title, dependsOn, checks }], protect, verify, warnings };
}

function toStep({ path, task, isNewTask, config, metadata }: Goal): Step {
  const statusFile = workspaceFile(path, 'status');
  const claimed = readStatusFile(statusFile).claim?.complete === true;
  return {
    id: 'goal',
    title: titleOf(task),
    dependsOn: [],
    checks: config.checks,
    digest: digestText(essenceOf(task)),
    imported: {
      attempts: metadata.executionIterations,
      done: metadata.status === 'completed' && claimed && !isNewTask,
    },
    task,
    statusFile,
  };
}

/** The first line that says more than `# Task`. It is cut between words, since half of a secret would not be redacted. */
function titleOf(task: string): string {
  const line = oneLine(
    /[^\s#].{0,200}/.exec(task.replace(/^\s*#+ *\S+ *\r?\n(?=\s*\S)/, ''))?.[0] ?? '',
  );
  return line.length > 100 ? `${line.slice(0, 100).replace(/ ?\S*$/, '')}…` : line;
}
