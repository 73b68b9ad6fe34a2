import { oneLine } from '@ci/files/internal';
import { readStatusFile } from '@ci/status';
import { workspaceFile } from '@ci/workspace/internal';
import { digestText, essenceOf } from '../engine/digest.js';
import type { Host, Job, Step } from '../engine/job.js';
import { type RunResult, runJob } from '../engine/run-job.js';
import { openSite } from '../sites/open-site.js';
import { type Preview, type PreviewRequest, previewStart } from '../start/preview.js';
import { agentFor } from '../start/resolve-start.js';
import { withWorkspace } from '../start/with-workspace.js';
import { guardedSettings } from './guarded-settings.js';
import { type Goal, type GoalRequest, resolveGoal } from './resolve-goal.js';

const FILES = { source: { kind: 'goal' }, ownFiles: [] } satisfies Partial<Job>;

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
  const { project, options = {} } = request;
  const goal = await resolveGoal(request);
  const agent = agentFor(request, goal);
  return withWorkspace(request, goal, (workspace) => {
    const { settings, promptDigest, warnings } = goal;
    const guarded = guardedSettings(request, goal, workspace);
    const steps: [Step] = [toStep(goal)];
    return body({
      ...FILES,
      project,
      workspace,
      steps,
      settings,
      agentOf: () => agent,
      openSite,
      options,
      promptDigest,
      warnings,
      guarded,
    });
  });
}

/** Says what {@link runGoal} would do. It writes nothing, and needs no agent. */
export async function previewGoal(request: GoalRequest & PreviewRequest): Promise<Preview> {
  const goal = await resolveGoal(request);
  const { id, title, dependsOn, checks } = toStep(goal);
  return {
    steps: [{ id, title, dependsOn, checks }],
    ...(await previewStart(request, goal, FILES)),
  };
}

function toStep({ path, task, isNewTask, config, metadata }: Goal): Step {
  const statusFile = workspaceFile(path, 'status');
  const workingDir = workspaceFile(path, 'working');
  const claimed = readStatusFile(statusFile).claim?.complete === true;
  return {
    id: 'goal',
    key: 'goal',
    title: titleOf(task),
    dependsOn: [],
    checks: config.checks,
    digest: digestText(essenceOf(task)),
    imported: {
      attempts: metadata.executionIterations,
      done: metadata.status === 'completed' && claimed && !isNewTask,
    },
    task,
    folder: workingDir,
    statusFile,
    todoFile: workspaceFile(path, 'todo'),
    workingDir,
  };
}

/** The first line that says more than `# Task`. It is cut between words, since half of a secret would not be redacted. */
function titleOf(task: string): string {
  const line = oneLine(
    /[^\s#].{0,200}/.exec(task.replace(/^\s*#+ *\S+ *\r?\n(?=\s*\S)/, ''))?.[0] ?? '',
  );
  return line.length > 100 ? `${line.slice(0, 100).replace(/ ?\S*$/, '')}…` : line;
}
