import { join } from 'node:path';
import { makeFolder, PRIVATE, writeAtomic } from '@ci/files';
import { pipelineRuns, type RunState } from '@ci/status/internal';
import type { Project } from '@ci/workspace';
import { removeNote } from '@ci/workspace/internal';
import type { ProtectedSource } from '../model/compiled.js';
import { type ChosenRun, INPUT_FILE } from './choose-run.js';
import type { StepDefinition } from './read/pipeline.js';
import { readPipeline } from './read/read-pipeline.js';

/** A pipeline protects its steps, and each step's permissions and outputs. It does not protect prompts. */
export function protectedSteps(
  project: Project,
  file: string,
  chosen: ChosenRun,
  run?: RunState,
): ProtectedSource {
  return {
    read: () => Object.fromEntries(readPipeline(project, file).steps.flatMap(settingsOf)),
    save(workspace) {
      makeFolder(chosen.store, 0o700);
      writeAtomic(join(chosen.store, INPUT_FILE), chosen.input, PRIVATE);
      // A note belongs to the run that read it, so it is removed when another run starts.
      const isAnotherRun = pipelineRuns(run)[0]?.source.pipelineId !== chosen.pipelineId;
      for (const { id } of isAnotherRun ? (run?.notes ?? []) : []) removeNote(workspace, id);
    },
  };
}

function settingsOf({
  id,
  dependsOn,
  exec,
  mounts,
  artifacts,
  contract,
  persona,
}: StepDefinition): [string, string][] {
  const { binary, allow, deny, hooks } = persona ?? {};
  const agent = persona?.agent === 'claude' ? undefined : persona?.agent;
  const command = exec.type === 'command' ? exec.source : undefined;
  return [
    [
      `step '${id}'`,
      JSON.stringify({ dependsOn, command, artifacts: artifacts.map(({ path }) => path), mounts }),
    ],
    [`contract of '${id}'`, JSON.stringify(contract ?? 'none')],
    [`persona of '${id}'`, JSON.stringify({ agent, binary, allow, deny, hooks })],
  ];
}
