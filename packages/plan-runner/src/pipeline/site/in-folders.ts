import type { Lock } from '@ci/files/internal';
import { claimRunFolder } from '@ci/sandbox/internal';
import type { Changes } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import type { Site, SiteParts } from '../../engine/site.js';
import { Guard } from '../../terms/guard.js';
import type { ResolvedPipeline } from '../resolve-pipeline.js';
import { attempt, takeUp } from './attempt.js';
import { checkContract } from './contracts.js';
import { exhibit } from './diff.js';
import { handOver } from './hand-over.js';
import { StepFolder, type StepInFolder } from './step-folder.js';

/** Each step works in a folder of its own, and hands on only its artifacts and its read-write mounts. */
export async function openInFolders(
  pipeline: ResolvedPipeline,
  parts: SiteParts,
): Promise<Site<StepInFolder>> {
  const { job, recorder } = parts;
  const { source, steps, name, path } = pipeline;
  const guard = new Guard({ job, recorder, root: job.project.root, protect: [] });
  await guard.refuseUnacceptedChanges();
  let lock: Lock | undefined = claimRunFolder(source.folder, {
    pipelineId: source.pipelineId,
    name,
    workspace: path,
  });
  const writtenAt = new Map<string, number>();

  return {
    guard,
    begin: () => guard.agree(),
    async enter(run, { id }) {
      const step = steps.find((it) => it.id === id);
      if (!step) throw new Error(`The pipeline has no step '${id}'`);
      const place = new StepFolder(step, pipeline, parts);
      const placed = { ...step, place, wrapper: place.wrapper() };
      takeUp(run, placed);
      return placed;
    },
    work: attempt,
    check: (run, step) => guard.aroundChecks(step, () => checkContract(run, step)),
    exhibit,
    land: (run, step) => handOver(run, step, writtenAt),
    changes: async () => changesOf(recorder.state),
    async close() {
      lock?.release();
      lock = undefined;
    },
  };
}

function changesOf({ steps }: RunState): Changes['files'] {
  const files = new Map<string, Changes['files'][number]>();
  for (const { path, added, removed } of steps.flatMap(
    ({ delivered }) => delivered?.changes.files ?? [],
  )) {
    const earlier = files.get(path) ?? { added: 0, removed: 0 };
    files.set(path, { path, added: earlier.added + added, removed: earlier.removed + removed });
  }
  return [...files.values()];
}
