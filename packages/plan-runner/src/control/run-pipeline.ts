import { dirname } from 'node:path';
import type { Mount } from '@ci/sandbox/internal';
import type { RunResult } from '../engine/run-job.js';
import type { Host, Job } from '../model/job.js';
import type { Isolation } from '../pipeline/choose-isolation.js';
import { openInFolders } from '../pipeline/in-folders.js';
import { protectedPipelineSettings } from '../pipeline/protected-settings.js';
import { type PipelineRequest, resolvePipeline } from '../pipeline/resolve-pipeline.js';
import { agentsNeededBy } from './agent-registry.js';
import { jobBasics } from './job-basics.js';
import { ownAgentsOf, type Preview, type PreviewStep, previewStart } from './preview.js';
import { launch } from './with-run.js';
import { withWorkspace } from './with-workspace.js';

const FILES = { ownFiles: [], sourceFiles: [] };

/** What a pipeline's run would do. */
export interface PipelinePreview
  extends Preview<
    PreviewStep & {
      status: 'pending' | 'completed';
      persona: string | null;
      mounts: Mount[];
    }
  > {
  name: string;
  file: string;
  /** The id of the run that would be resumed, or null for a new run. */
  pipelineId: string | null;
  /** The parent folder of the runs' folders. */
  root: string;
  isolation: Isolation;
  parallel: number;
}

/**
 * Runs a pipeline's steps, each in a folder of its own, until all are done or none can get further.
 * Called again with the same input, it carries on a run that is unfinished, and otherwise begins a new one.
 * @throws IterateError if the run cannot begin. Once it has, every ending is a value.
 */
export async function runPipeline(request: PipelineRequest & Host): Promise<RunResult> {
  const pipeline = await resolvePipeline(request);
  const { name, source, steps } = pipeline;
  const neededAgents = agentsNeededBy(steps.filter(({ status }) => status === 'pending'));

  return withWorkspace({ ...request, name, neededAgents }, pipeline, async (workspace, agentOf) => {
    const job: Job = {
      ...jobBasics(request, pipeline, workspace),
      source,
      steps,
      stepNoun: 'step',
      protectedSettings: protectedPipelineSettings(request, pipeline, workspace),
    };
    return launch(
      { job, agentOf, openIntegrator: (parts) => openInFolders(pipeline, parts) },
      request,
    );
  });
}

/** Says what {@link runPipeline} would do. It writes nothing, and needs no agent. */
export async function previewPipeline(request: PipelineRequest): Promise<PipelinePreview> {
  const pipeline = await resolvePipeline(request);
  const { name, source, steps, settings, chosen } = pipeline;
  return {
    steps: steps.map(({ id, title, dependsOn, checks, status, definition, policy }) => ({
      id,
      title,
      dependsOn,
      checks,
      agents: ownAgentsOf(policy.agents, settings),
      status,
      persona: definition.persona?.name ?? null,
      mounts: definition.mounts,
    })),
    ...(await previewStart({ ...request, name }, pipeline, [], FILES)),
    name,
    file: source.file,
    pipelineId: chosen.known.length > 0 ? source.pipelineId : null,
    root: dirname(source.folder),
    isolation: source.isolation,
    parallel: settings.parallel,
  };
}
