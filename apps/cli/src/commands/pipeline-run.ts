import { resolve } from 'node:path';
import { workspaceNameOf } from '@ci/plan-runner';
import { previewPipeline } from '@ci/plan-runner/pipeline';
import { mergeConfig, type RunOptions } from '@ci/schema';
import { openProject } from '@ci/workspace';
import type { RunFlags } from '../flags/define.js';
import { toRunOptions } from '../flags/setting-flags.js';
import { printPipelinePreview } from '../output/previews.js';
import { chooseColors, printJson } from '../output/print.js';
import { startRun } from '../watch/start-run.js';

export interface PipelineFlags extends RunFlags {
  name?: string;
}

/** `earlier` holds the options of an earlier start. The flags override them. */
export async function pipelineRun(
  given: string,
  flags: PipelineFlags,
  earlier: RunOptions = {},
): Promise<void> {
  const { env } = process;
  const { input, pipelineId, fromStep } = flags;
  const project = openProject({ cwd: process.cwd(), env });
  const file = resolve(given);
  const name = flags.name ?? workspaceNameOf(project, file);
  const options = mergeConfig(earlier, toRunOptions(flags));
  const root = flags.workspace && resolve(flags.workspace);
  const order = {
    kind: 'pipeline',
    file,
    name,
    root,
    input,
    pipelineId,
    fromStep,
    options,
  } as const;
  if (!flags.dryRun) return startRun(project, order, flags);
  const preview = await previewPipeline({ ...order, project, env });
  return flags.json
    ? printJson(preview)
    : printPipelinePreview(preview, project, chooseColors(project.config.colors));
}
