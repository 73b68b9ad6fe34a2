import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE, writeAtomic } from '@ci/files/internal';
import { pipelineRuns } from '@ci/status/internal';
import { removeNote, type Workspace } from '@ci/workspace/internal';
import type { GuardedSettings } from '../engine/job.js';
import { guardedConfig } from '../start/guarded-config.js';
import { INPUT_FILE } from './choose-run.js';
import type { StepDefinition } from './read/pipeline.js';
import { readPipeline } from './read/read-pipeline.js';
import type { PipelineRequest, ResolvedPipeline } from './resolve-pipeline.js';

/** A pipeline's terms are its config, its steps, and what each may do and must hand over. Prompts are not among them. */
export function guardedPipeline(
  request: PipelineRequest,
  { source, chosen, run }: ResolvedPipeline,
  workspace: Workspace,
): GuardedSettings {
  const config = guardedConfig(request, workspace);
  return {
    replaced: config.replaced,

    async read(state) {
      const { steps } = readPipeline(request.project, source.file);
      return { ...(await config.read(state)), ...Object.fromEntries(steps.flatMap(termsOf)) };
    },

    async save() {
      await config.save();
      mkdirSync(chosen.store, { recursive: true, mode: 0o700 });
      writeAtomic(join(chosen.store, INPUT_FILE), chosen.input, PRIVATE);
      // A note is for the run that took it in.
      const isAnotherRun = pipelineRuns(run)[0]?.source.pipelineId !== source.pipelineId;
      for (const id of isAnotherRun ? (run?.notes ?? []) : []) removeNote(workspace, id);
    },
  };
}

function termsOf({
  id,
  dependsOn,
  exec,
  mounts,
  artifacts,
  contract,
  persona,
}: StepDefinition): [string, string][] {
  const { binary, allow, deny, hooks } = persona ?? {};
  const command = exec.type === 'command' ? exec.source : undefined;
  return [
    [
      `step '${id}'`,
      JSON.stringify({ dependsOn, command, artifacts: artifacts.map(({ path }) => path), mounts }),
    ],
    [`contract of '${id}'`, JSON.stringify(contract ?? 'none')],
    [`persona of '${id}'`, JSON.stringify({ binary, allow, deny, hooks })],
  ];
}
