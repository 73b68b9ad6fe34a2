import { dirname } from 'node:path';
import type { Agent } from '@ci/agent';
import type { Mount } from '@ci/sandbox/internal';
import { DEFAULT_CONFIG } from '@ci/schema';
import type { RunResult } from '../engine/run-job.js';
import { openInFolders } from '../integrate/in-folders.js';
import type { Host, Job } from '../model/job.js';
import type { Isolation } from '../sources/pipeline/choose-isolation.js';
import { protectedPipelineSettings } from '../sources/pipeline/protected-settings.js';
import {
  type PipelineRequest,
  type ResolvedPipeline,
  resolvePipeline,
} from '../sources/pipeline/resolve-pipeline.js';
import { agentFor } from './agent-for.js';
import { jobBasics } from './job-basics.js';
import { type Preview, type PreviewStep, previewStart } from './preview.js';
import { type Launch, launch } from './with-run.js';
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
  /** Of the run that would be carried on. Null for a new one. */
  pipelineId: string | null;
  /** The folder that runs' folders go in. */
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
  const { agents, agentOf } = findAgents(request, pipeline);

  return withWorkspace({ ...request, name, agents }, pipeline, async (workspace) => {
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
    steps: steps.map(({ id, title, dependsOn, checks, status, definition }) => ({
      id,
      title,
      dependsOn,
      checks,
      status,
      persona: definition.persona?.name ?? null,
      mounts: definition.mounts,
    })),
    ...(await previewStart({ ...request, name }, pipeline, FILES)),
    name,
    file: source.file,
    pipelineId: chosen.known.length > 0 ? source.pipelineId : null,
    root: dirname(source.folder),
    isolation: source.isolation,
    parallel: settings.parallel,
  };
}

/** Finds every agent now, so that none is found missing in the night. Commands need none. */
function findAgents(
  request: PipelineRequest & Host,
  { steps, config }: ResolvedPipeline,
): Pick<Launch, 'agentOf'> & { agents: Agent[] } {
  const isConfigured = config.claude.command !== DEFAULT_CONFIG.claude.command;
  const byCommand = new Map<string, Agent>();
  function agentOf({ id }: { id: string }): Agent {
    const { persona } = steps.find((step) => step.id === id)?.definition ?? {};
    const command = (!isConfigured && persona?.binary) || config.claude.command;
    const agent =
      byCommand.get(command) ??
      agentFor(request, { config: { ...config, claude: { ...config.claude, command } } });
    byCommand.set(command, agent);
    return agent;
  }
  const pending = steps.filter(({ isCommand, status }) => !isCommand && status === 'pending');
  return { agents: [...new Set(pending.map(agentOf))], agentOf };
}
