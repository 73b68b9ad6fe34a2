import { Checkpoints } from '@ci/sandbox/internal';
import type { Changes } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { type Project, type Workspace, workspaceFile } from '@ci/workspace/internal';
import { runChecks } from '../engine/checks.js';
import type { Step } from '../engine/job.js';
import { postMark } from '../engine/leftovers.js';
import type { Run } from '../engine/run.js';
import type { Site, SiteParts, TrackedStep } from '../engine/site.js';
import { closeAbandonedWork, work } from '../engine/work.js';
import { Guard } from '../terms/guard.js';
import { exhibit } from './exhibit.js';

const MOST_PATHS = 1000;

/** Steps work on the project's own files, one at a time, and nothing is committed. */
export async function openInPlace({
  job,
  recorder,
  env,
  mark,
}: SiteParts): Promise<Site<TrackedStep>> {
  const { project, settings } = job;
  const { root } = project;
  const checkpoints = await openProjectCheckpoints(job, env);
  const guard = new Guard({ job, recorder, root, checkpoints, protect: settings.protect });
  await guard.refuseUnacceptedChanges();
  const withdrawMark = postMark(project, mark);
  const visit = async (_run: Run, step: Step): Promise<TrackedStep> => ({
    ...step,
    root,
    checkpoints,
    guard,
  });

  return {
    guard,
    begin: () => guard.agree(),
    async enter(run, step) {
      const placed = await visit(run, step);
      await closeAbandonedWork(run, placed);
      return placed;
    },
    visit,
    work,
    exhibit,
    check: runChecks,
    changes: () => changesOf(recorder.state, checkpoints),
    close: async () => withdrawMark(),
  };
}

/** The checkpoints of the project's own files. `ownFiles` are ours, though they may lie among them. */
export async function openProjectCheckpoints(
  { project, workspace, ownFiles }: { project: Project; workspace: Workspace; ownFiles: string[] },
  env: NodeJS.ProcessEnv,
): Promise<Checkpoints> {
  return Checkpoints.open({
    root: project.root,
    storeDir: workspaceFile(workspace.path, 'checkpoints'),
    id: await checkpointsIdOf(workspace),
    exclude: [project.workspacesDir, project.archiveDir, ...ownFiles],
    env,
  });
}

/** The name alone would not do: two projects in one repository may each have such a workspace. */
export async function checkpointsIdOf(workspace: Workspace): Promise<string> {
  return `${workspace.name}/${Date.parse((await workspace.getMetadata()).created)}`;
}

async function changesOf({ steps }: RunState, checkpoints: Checkpoints): Promise<Changes['files']> {
  const worked = steps
    .filter((step) => step.firstCheckpoint)
    .sort((a, b) => Date.parse(a.begunAt ?? '') - Date.parse(b.begunAt ?? ''));
  const paths = [...new Set(worked.flatMap((step) => step.touched ?? []))];
  return checkpoints.changes({
    from: await checkpoints.orOpening(worked[0]?.firstCheckpoint),
    to: await checkpoints.take('End'),
    paths: worked.every((step) => step.touched) && paths.length <= MOST_PATHS ? paths : null,
  });
}
