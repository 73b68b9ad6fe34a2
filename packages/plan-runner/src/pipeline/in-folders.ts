import { dirname } from 'node:path';
import type { Lock } from '@ci/files';
import { claimRunFolder } from '@ci/sandbox/internal';
import type { Changes, Source } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { pipelineRuns, type RunState } from '@ci/status/internal';
import pLimit from 'p-limit';
import { checkWithRetries } from '../attempt/checks.js';
import type { IntegratorParts } from '../integrate/parts.js';
import { type Checked, checksOf, recordingChecks } from '../model/check.js';
import { stateOf } from '../model/event-log.js';
import type { Integrator } from '../model/integrator.js';
import { isFailure } from '../model/proof.js';
import type { PipelineStep } from './compile-steps.js';
import { FolderPlace } from './folder-place.js';
import { sweepMounts, writeBack } from './write-back.js';

/**
 * The integrator for pipelines. Each step works in a folder of its own. The result is the stored
 * artifacts, and the changes that are written back to the mounts' sources.
 */
export async function openInFolders(
  {
    source,
    steps,
    input,
  }: { source: Extract<Source, { kind: 'pipeline' }>; steps: PipelineStep[]; input: string },
  parts: IntegratorParts,
): Promise<Integrator> {
  const { job, log, protection, shell, env, mark, signal } = parts;
  const {
    project,
    workspace: { name, path },
  } = job;
  await protection.refuseUnacceptedChanges();
  let lock: Lock | undefined = claimRunFolder(source.folder, {
    pipelineId: source.pipelineId,
    name,
    workspace: path,
  });
  const wasKilled = log.state.start !== undefined && log.state.end === undefined;
  const folders = [source, ...pipelineRuns(log.state).map((run) => run.source)];
  const roots = [...new Set(folders.map(({ folder }) => dirname(folder)))];
  const context = { project, steps, isolation: source.isolation, input, roots };
  const places = new Map<string, FolderPlace>();

  function placeOf({ id }: Step): FolderPlace {
    const step = steps.find((it) => it.id === id);
    if (!step) throw new Error(`The pipeline has no step '${id}'`);
    const place =
      places.get(id) ??
      new FolderPlace(step, { ...context, gate: parts.gate, shell, env, mark, clean: log.clean });
    places.set(id, place);
    return place;
  }

  async function proveStep(step: Step): Promise<Checked[] | undefined> {
    const place = placeOf(step);
    const listener = recordingChecks((event) => log.record(event));
    await place.showResult(signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    const failures: Checked[] = [];
    for (const check of checksOf(job, log.state, step, stateOf(log.state, step).attempts)) {
      listener.started(check);
      const result = !signal.aborted && (await checkWithRetries(place, check, signal));
      if (!result) return undefined;
      listener.finished(check, result);
      if (isFailure(result)) failures.push({ check, result });
    }
    return failures;
  }

  return {
    async begin() {
      if (wasKilled) sweepMounts(steps);
      await protection.agree();
    },
    async enter(step) {
      const { stage } = stateOf(log.state, step);
      if (stage && stage !== 'agent' && !placeOf(step).harvest)
        log.record({
          type: 'attempt.faulted',
          step: step.id,
          problem: 'its folder is gone',
          isBlameless: true,
        });
      return undefined;
    },
    placeOf,
    async submit(step, candidate) {
      const others = (): FolderPlace[] => steps.filter(({ id }) => id !== step.id).map(placeOf);
      const landing = writeBack(placeOf(step), candidate, { root: project.root, log, others });
      // The step may have written back a change to the pipeline file itself.
      if (landing.kind === 'landed') await protection.record(step);
      return landing;
    },

    /**
     * Runs the checks again, since they passed on a step's own copies, and other steps or the user
     * may have changed files since.
     */
    async prove() {
      const writers = steps.filter(
        (step) => step.checks.length > 0 && stateOf(log.state, step).delivered?.changes.count,
      );
      const inTurn = pLimit(job.settings.checkJobs);
      const settled = await Promise.allSettled(writers.map((step) => inTurn(proveStep, step)));
      if (writers.length > 0) await protection.recordAll();
      const failures = settled.map((it) => {
        if (it.status === 'rejected') throw it.reason;
        return it.value;
      });
      return failures.every((it) => it !== undefined) ? failures.flat() : undefined;
    },
    changes: async () => changesOf(log.state),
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
