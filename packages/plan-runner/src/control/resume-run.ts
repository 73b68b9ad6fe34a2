import { dirname, resolve } from 'node:path';
import { IterateError, mergeConfig, type RunOptions } from '@ci/schema';
import { optionsToKeep } from '@ci/schema/internal';
import { openWorkspace } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import type { RunResult } from '../engine/run-job.js';
import type { Host, StateHost } from '../model/job.js';
import { readFileList } from '../sources/plan/each-file.js';
import type { PlanRequest } from '../sources/plan/resolve-plan.js';
import type { StartRequest } from '../sources/resolve-start.js';
import { runGoal } from './run-goal.js';
import { runPlan } from './run-plan.js';

/** A run of any kind, as plain JSON. The fields are those of `runGoal`, `runPlan` and `runPipeline`. */
export type RunOrder = { name: string; options?: RunOptions } & (
  | { kind: 'goal'; prompt?: string }
  | ({ kind: 'plan' } & Pick<PlanRequest, 'file' | 'each' | 'from' | 'redo' | 'progress'>)
  | {
      kind: 'pipeline';
      file: string;
      root?: string;
      input?: string;
      pipelineId?: string;
      fromStep?: string;
    }
);

/**
 * Resumes whatever a workspace last ran, with the options that it had. Options given here override
 * those. A paused run is still live, so use `unpauseRun` for it instead.
 * @throws IterateError if the workspace has never run, or the run cannot begin. Once it has begun,
 * every ending is a value.
 */
export async function resumeRun(request: StartRequest & Host): Promise<RunResult> {
  return runOrder(await orderToResume(request), request);
}

/** The order that carries on a workspace's last run. */
export async function orderToResume({
  project,
  name,
  options,
}: Omit<StartRequest, 'agent'>): Promise<RunOrder> {
  const workspace = await openWorkspace(project, name);
  const start = readSnapshot(workspace).run?.start;
  if (!start) {
    throw new IterateError('NOT_STARTED', `Workspace '${name}' has not been run yet`, {
      hint: `Start it: claude-iterate run ${name}`,
    });
  }
  const { source } = start;
  // The last start's model was chosen for that start's agent, so it is dropped if the agent changes.
  const kept = { ...optionsToKeep(start.options), ...(options?.agent && { model: undefined }) };
  const common = { name, options: mergeConfig(kept, options) };
  if (source.kind === 'goal') return { kind: 'goal', ...common };
  if (source.kind === 'plan' && source.isEach) {
    const { glob = source.file, prompt = '' } = readFileList(workspace.path) ?? {};
    return { kind: 'plan', each: { glob, prompt }, ...common };
  }
  const file = resolve(project.root, source.file);
  if (source.kind === 'plan') return { kind: 'plan', file, ...common };
  const { pipelineId, folder } = source;
  return { kind: 'pipeline', file, pipelineId, root: dirname(folder), ...common };
}

export async function runOrder(
  order: RunOrder,
  {
    project,
    agent,
    env,
    signal,
    onEvent,
    upstream,
    openWorkers,
  }: Pick<StartRequest, 'project' | 'agent'> & StateHost,
): Promise<RunResult> {
  const host = { project, agent, env, signal, onEvent, upstream, openWorkers };
  if (order.kind === 'goal') return runGoal({ ...order, ...host });
  if (order.kind === 'plan') return runPlan({ ...order, ...host });
  // This is imported lazily, so that other runs do not wait for the YAML and JSON Schema libraries to load.
  return (await import('./run-pipeline.js')).runPipeline({ ...order, ...host });
}
