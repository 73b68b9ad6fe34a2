import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { refuseRunFolder } from '@ci/sandbox/internal';
import { IterateError, type Source } from '@ci/schema';
import { vetAgents } from '../sources/agents/vet-agents.js';
import { resolveStart, type Start, type StartRequest } from '../sources/resolve-start.js';
import { projectPath, workspaceNameOf } from '../sources/source-file.js';
import { refuseMismatchedWorkspace } from '../sources/workspace-mismatch.js';
import { chooseIsolation } from './choose-isolation.js';
import { chooseRoot, type RootRequest } from './choose-root.js';
import { type ChosenRun, chooseRun, type RunChoice } from './choose-run.js';
import { compileSteps, type PipelineStep } from './compile-steps.js';
import { INPUT } from './fill-input.js';
import type { StepDefinition } from './read/pipeline.js';
import { readPipeline } from './read/read-pipeline.js';

/** Which pipeline to run, and how. Paths are absolute, or relative to the project. */
export interface PipelineRequest extends Omit<StartRequest, 'name'>, RootRequest, RunChoice {
  file: string;
  /** The workspace's name. By default it is named after the file. */
  name?: string;
}

/** A pipeline with its workspace, config and options merged. */
export interface ResolvedPipeline extends Start {
  name: string;
  source: Extract<Source, { kind: 'pipeline' }>;
  steps: PipelineStep[];
  chosen: ChosenRun;
}

const DEFAULT_WORKERS = 5;

/** Linux allows little more than this in one environment variable. */
const MAX_COMMAND_INPUT_BYTES = 120 * 1024;

/** Works out what would run, and throws if it cannot run. It writes nothing. */
export async function resolvePipeline(request: PipelineRequest): Promise<ResolvedPipeline> {
  const { project, options = {}, fromStep } = request;
  const file = projectPath(project, request.file);
  const name = request.name ?? workspaceNameOf(project, file);
  const { findings, ...pipeline } = readPipeline(project, file);
  findings.throwIfAny();
  const start = await resolveStart({ ...request, name }, { kind: 'pipeline', mayCreate: true });
  refuseMismatchedWorkspace({ project, name }, start, { kind: 'pipeline', file });

  const chosen = chooseRun(request, start);
  const { pipelineId, inputDigest } = chosen;
  const folder = join(chooseRoot(request, pipeline.runtime.workspaceRoot), pipelineId);
  refuseRunFolder(folder, start.path);
  const { steps, warnings } = compileSteps({
    pipeline,
    start,
    run: chosen,
    folder,
    options,
    fromStep,
  });
  const { isolation, warnings: isolationWarnings } = await chooseIsolation(
    start.config.isolation,
    request,
    steps.flatMap(({ policy }) => Object.values(policy.agents).flat()),
  );
  const pending = steps
    .filter(({ status, isCommand }) => status === 'pending' && !isCommand)
    .map(({ policy, definition }) => ({ policy, persona: definition.persona }));
  const parallel = pipeline.runtime.maxConcurrent ?? DEFAULT_WORKERS;
  return {
    ...start,
    name,
    source: { kind: 'pipeline', file, pipelineId, inputDigest, folder, isolation },
    steps,
    chosen,
    settings: {
      ...start.settings,
      parallel,
      checkJobs: start.config.checkJobs ?? parallel,
      stagnationThreshold: 0,
    },
    warnings: [
      ...start.warnings,
      ...findings.warnings,
      ...isolationWarnings,
      ...vetAgents(pending, { ...start, options }),
      ...checkInput(pipeline.steps, chosen.input),
      ...describeNewRun(request, chosen),
      ...warnings,
    ],
  };
}

function checkInput(steps: StepDefinition[], input: string): string[] {
  const uses = (text: string): boolean => text.search(INPUT) >= 0;
  const isInCommand = steps.some(
    ({ exec, contract }) =>
      (exec.type === 'command' && uses(exec.source)) ||
      (contract?.type === 'test_suite' && uses(contract.command)),
  );
  if (isInCommand && (Buffer.byteLength(input) > MAX_COMMAND_INPUT_BYTES || input.includes('\0'))) {
    throw new IterateError(
      'INVALID_OPTION',
      'A command cannot take an input that is over 120 KiB, or is not text',
      {
        hint: 'Put it in a file, and mount that.',
      },
    );
  }
  const isUsed = isInCommand || steps.some(({ exec }) => uses(exec.source));
  if (isUsed === (input !== '')) return [];
  return [
    isUsed
      ? 'No --input was given, so {{ input }} is empty.'
      : 'No step has {{ input }}, so none is told the input.',
  ];
}

function describeNewRun(
  { fromStep }: RunChoice,
  { known, store, pipelineId }: ChosenRun,
): string[] {
  if (known.length > 0) return [];
  if (existsSync(store))
    return [`The run ${pipelineId} was reset or is too old to carry on, so it begins again.`];
  return fromStep === undefined
    ? []
    : ['There is no earlier run for --from-step to build on, so every step runs.'];
}
