import type { RunOptions } from '@ci/schema';
import { flagNameOf } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import type { OpenIntegrator } from '../integrate/parts.js';
import type { Compiled } from '../model/compiled.js';
import type { Host, RunHost } from '../model/host.js';
import { invalidOption } from '../model/invalid-option.js';
import type { Preview } from '../model/preview.js';
import type { SourcedSettings } from '../model/settings.js';
import type { PipelinePreview } from '../pipeline/resolve-pipeline.js';
import { detectOptions } from '../sources/auto.js';
import { describeGoal } from '../sources/goal/choose-measure.js';
import { resolveGoal } from '../sources/goal/resolve-goal.js';
import type { PlanPreview } from '../sources/plan/describe-plan.js';
import { resolvePlan } from '../sources/plan/resolve-plan.js';
import { resolveStart, type Start, type StartRequest } from '../sources/resolve-start.js';
import { completeOrder, type FullOrder, type RunOrder } from './run-order.js';

const SANDBOX_OPTIONS = ['allowHosts', 'allowEnv', 'allowRead'] as const;

/** An order, with the project and the environment that it is for. */
export type RunRequest = RunOrder & Pick<StartRequest, 'project' | 'agent'> & Pick<Host, 'env'>;

/** A goal, a plan or a pipeline with all its settings, ready for `preview`, `run` or `detach`. It is good for one start. */
export interface PreparedRun {
  project: Project;
  /** The order, with its kind and its workspace's name. For a resumed run it has the options that are kept. */
  order: FullOrder;
  settings: SourcedSettings;
  warnings: string[];
}

/** What a {@link PreparedRun} really is. The fields that this adds are not part of the public API. */
export interface Resolved extends PreparedRun, Pick<StartRequest, 'env' | 'agent'> {
  start: Start;
  compiled: AnyCompiled;
}

type AnyCompiled = Compiled<AnyPreview> & { openIntegrator?: OpenIntegrator };

/** What a run of any kind would do. */
export type AnyPreview = Preview | PlanPreview | PipelinePreview;

/**
 * Reads a run's files and merges its settings. It writes nothing, and needs no agent.
 * @throws IterateError if the run cannot begin, or cannot obey one of its settings.
 */
export function prepareRun(request: RunRequest): Promise<PreparedRun> {
  return resolveRun(request);
}

export async function resolveRun(
  request: RunOrder & Omit<StartRequest, 'name'> & RunHost,
): Promise<Resolved> {
  // The functions that prepare and start a run in one call pass their host along too.
  const {
    project,
    env,
    agent,
    signal: _s,
    onEvent: _e,
    onNotice: _n,
    workers: _w,
    upstream: _u,
    ...given
  } = request;
  const order = await completeOrder(project, given);
  const full = { ...order, project, env, agent };
  const plain = await compile(full);
  const detected = await detectOptions(full, plain.start, plain.compiled.steps);
  const { start, compiled } = detected ? await compile(full, detected) : plain;

  const { sourced } = start;
  const { branch, pr, parallel, ahead, sandbox } = compiled.settings;
  for (const key of sandbox ? [] : SANDBOX_OPTIONS)
    if (sourced[key].source === 'option' && sourced[key].value?.length)
      throw invalidOption(
        `${flagNameOf(key)} limits nothing without the sandbox`,
        'Add --sandbox, or leave it out.',
      );
  refuseUnmetEvidence(compiled, sourced);
  const settings = {
    ...sourced,
    branch: { ...sourced.branch, value: branch !== undefined },
    pr: { ...sourced.pr, value: pr },
    parallel: { ...sourced.parallel, value: parallel },
    ahead: { ...sourced.ahead, value: ahead },
  };
  const warnings = [...start.warnings, ...compiled.warnings];
  return { project, env, agent, order, settings, start, compiled, warnings };
}

async function compile(
  request: FullOrder & StartRequest,
  detected?: RunOptions,
): Promise<Pick<Resolved, 'start' | 'compiled'>> {
  const { kind } = request;
  const mayCreate =
    kind !== 'goal' || (request.prompt ?? describeGoal(request.options)) !== undefined;
  const start = await resolveStart(request, { kind, mayCreate, detected });
  if (kind === 'goal') return { start, compiled: resolveGoal(request, start) };
  if (kind === 'plan') return { start, compiled: await resolvePlan(request, start) };
  // This is imported lazily, so that other runs do not wait for the YAML and JSON Schema libraries to load.
  const { resolvePipeline } = await import('../pipeline/resolve-pipeline.js');
  return { start, compiled: await resolvePipeline(request, start) };
}

/** @throws IterateError if the evidence that is asked for could never be had. */
function refuseUnmetEvidence({ settings, steps }: AnyCompiled, sourced: SourcedSettings): void {
  if (settings.evidence === 'off' && settings.mutants > 0 && sourced.mutants.source === 'option')
    throw invalidOption(
      '--mutants needs the evidence, which is off',
      'Add --evidence review, or leave it out.',
    );
  const unchecked = steps.find(({ checks, skip }) => checks.length === 0 && !skip);
  if (settings.evidence === 'require' && unchecked)
    throw invalidOption(
      `--evidence require needs a check, and ${unchecked.heading ?? 'the goal'} has none`,
      'Add --check, or give --evidence review.',
    );
}
