import { dirname, resolve } from 'node:path';
import { IterateError, mergeConfig, type RunOptions } from '@ci/schema';
import { optionsToKeep, takes, valueAt } from '@ci/schema/internal';
import { sourceOfRun } from '@ci/status/internal';
import { openWorkspace, type Project } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import type { PipelineRequest } from '../pipeline/resolve-pipeline.js';
import type { GoalRequest } from '../sources/goal/resolve-goal.js';
import { eachNameOf, readFileList } from '../sources/plan/each-file.js';
import { DEFAULT_PLAN } from '../sources/plan/plan-file.js';
import type { PlanRequest } from '../sources/plan/resolve-plan.js';
import { workspaceNameOf } from '../sources/source-file.js';

type GoalOrder = Pick<GoalRequest, 'name' | 'options' | 'prompt'>;
type PlanOrder = Omit<PlanRequest, 'project' | 'env' | 'agent'>;
type PipelineOrder = Omit<PipelineRequest, 'project' | 'env' | 'agent'>;

/**
 * What to run, as plain JSON. With no `kind`, the workspace's last run is resumed, with the options
 * that it had. What is given here overrides those.
 */
export type RunOrder =
  | ({ kind: 'goal' } & GoalOrder)
  | ({ kind: 'plan' } & PlanOrder)
  | ({ kind: 'pipeline' } & PipelineOrder)
  | ({ kind?: undefined } & GoalOrder & Partial<Omit<PlanOrder & PipelineOrder, 'file' | 'each'>>);

/** An order that has its kind and its workspace's name. */
export type FullOrder = Exclude<RunOrder, { kind?: undefined }> & { name: string };

/** The name of the workspace that an order runs in. */
export function nameOfRun(project: Project, order: RunOrder): string {
  const { name, each, file = DEFAULT_PLAN }: PlanOrder = order;
  return name ?? (each ? eachNameOf(each) : workspaceNameOf(project, file));
}

/** @throws IterateError if the order is to resume a workspace that has never run. */
export async function completeOrder(project: Project, order: RunOrder): Promise<FullOrder> {
  const name = nameOfRun(project, order);
  if (order.kind) return { ...order, name };
  const workspace = await openWorkspace(project, name);
  const { run } = readSnapshot(workspace);
  if (!run?.start) {
    throw new IterateError('NOT_STARTED', `Workspace '${name}' has not been run yet`, {
      hint: `Start it: claude-iterate run ${name}`,
    });
  }
  const { kind, file, isEach, pipelineId, folder } = sourceOfRun(run);
  const { glob = file, prompt = '' } = (isEach && readFileList(workspace.path)) || {};
  const kept = Object.entries(optionsToKeep(run.start.options)).filter(
    ([key]) => takes(kind, key as keyof RunOptions) || !valueAt(run.start?.options, key),
  );
  const last = {
    kind,
    ...(isEach ? { each: { glob, prompt } } : { file: file && resolve(project.root, file) }),
    pipelineId,
    root: folder && dirname(folder),
    options: Object.fromEntries(kept),
  };
  return mergeConfig<object>(last, order as object) as FullOrder;
}
