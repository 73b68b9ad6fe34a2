import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Mount, refuseRunFolder } from '@ci/sandbox/internal';
import type { OpenIntegrator } from '../integrate/parts.js';
import type { Compiled } from '../model/compiled.js';
import { invalidOption } from '../model/invalid-option.js';
import type { Preview, PreviewStep } from '../model/preview.js';
import { vetAgents } from '../sources/agents/vet-agents.js';
import { type Start, type StartRequest } from '../sources/resolve-start.js';
import { projectPath } from '../sources/source-file.js';
import { refuseMismatchedWorkspace } from '../sources/workspace-mismatch.js';
import { chooseIsolation, type Isolation } from './choose-isolation.js';
import { chooseRoot, type RootRequest } from './choose-root.js';
import { type ChosenRun, chooseRun, type RunChoice } from './choose-run.js';
import { chooseValue, compileSteps } from './compile-steps.js';
import { INPUT } from './fill-input.js';
import { openInFolders } from './in-folders.js';
import { protectedSteps } from './protected-settings.js';
import type { StepDefinition } from './read/pipeline.js';
import { readPipeline } from './read/read-pipeline.js';

/** Which pipeline to run, and how. Paths are absolute, or relative to the project. */
export interface PipelineRequest
  extends Omit<StartRequest, 'name'>,
    Pick<RootRequest, 'root'>,
    RunChoice {
  file: string;
  /** The workspace's name. By default it is named after the file. */
  name?: string;
}

/** What a pipeline's run would do. */
export interface PipelinePreview
  extends Preview<
    PreviewStep & {
      status: 'pending' | 'completed';
      persona: string | null;
      mounts: Mount[];
    }
  > {
  kind: 'pipeline';
  file: string;
  /** The id of the run that would be resumed, or null for a new run. */
  pipelineId: string | null;
  /** The parent folder of the runs' folders. */
  root: string;
  isolation: Isolation;
  parallel: number;
}

const DEFAULT_WORKERS = 5;

/** Linux allows little more than this in one environment variable. */
const MAX_COMMAND_INPUT_BYTES = 120 * 1024;

/** Turns a pipeline into steps, and throws if it cannot run. It writes nothing. */
export async function resolvePipeline(
  given: PipelineRequest & StartRequest,
  start: Start,
): Promise<Compiled<PipelinePreview> & { openIntegrator: OpenIntegrator }> {
  const request = { ...given, env: given.env ?? {} };
  const { project, name, fromStep } = request;
  const { sourced, settings } = start;
  const file = projectPath(project, request.file);
  const { findings, ...pipeline } = readPipeline(project, file);
  findings.throwIfAny();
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
    fromStep,
  });
  const { isolation, warnings: isolationWarnings } = await chooseIsolation(
    settings.isolation,
    request,
    steps.flatMap(({ policy }) => Object.values(policy.agents).flat()),
  );
  const pending = steps
    .filter(({ status, isCommand }) => status === 'pending' && !isCommand)
    .map(({ policy, definition }) => ({ policy, persona: definition.persona }));
  const parallel = chooseValue(sourced.parallel, pipeline.runtime.maxConcurrent) ?? DEFAULT_WORKERS;
  const source = { kind: 'pipeline', file, pipelineId, inputDigest, folder, isolation } as const;
  return {
    source,
    steps,
    stepNoun: 'step',
    ownFiles: [],
    sourceFiles: [],
    settings: {
      ...settings,
      parallel,
      checkJobs: sourced.checkJobs.value ?? parallel,
      stagnationThreshold: 0,
    },
    protects: protectedSteps(project, file, chosen, start.run),
    openIntegrator: (parts) => openInFolders({ source, steps, input: chosen.input }, parts),
    describe: (common) => ({
      ...common,
      kind: 'pipeline',
      steps: steps.map(({ status, definition: { persona, mounts } }, at) => ({
        ...(common.steps[at] as PreviewStep),
        status,
        persona: persona?.name ?? null,
        mounts,
      })),
      file,
      pipelineId: chosen.known.length > 0 ? pipelineId : null,
      root: dirname(folder),
      isolation,
      parallel,
    }),
    warnings: [
      ...findings.warnings,
      ...isolationWarnings,
      ...vetAgents(pending, start),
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
    throw invalidOption(
      'A command cannot take an input that is over 120 KiB, or is not text',
      'Put it in a file, and mount that.',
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
