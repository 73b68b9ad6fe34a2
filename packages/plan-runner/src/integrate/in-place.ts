import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { writeAtomic } from '@ci/files/internal';
import type { Checkpoints } from '@ci/sandbox/internal';
import { type Changes, toIterateError } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import { checkWhereItIs } from '../attempt/checks.js';
import type { Candidate } from '../model/attempt.js';
import { checksOfResult, recordingChecks } from '../model/check.js';
import { stateOf } from '../model/event-log.js';
import type { Integrator } from '../model/integrator.js';
import { failuresAmong } from '../model/proof.js';
import type { Step } from '../model/step.js';
import { openProjectFiles, ProjectPlace } from '../places/project-place.js';
import { FileWatch } from '../protection/file-watch.js';
import { findDamage } from './damage.js';
import type { IntegratorParts } from './parts.js';

const MOST_PATHS = 1000;

/** The result is the user's own files, so proven work is where it belongs already. */
export async function openInPlace(parts: IntegratorParts): Promise<Integrator> {
  const { job, log, protection, shell, env, signal } = parts;
  const files = await openProjectFiles(job, env);
  const place = new ProjectPlace(job, files, shell, env);
  const folder = place.protectedFolder;
  await protection.refuseUnacceptedChanges({ folder });
  let latest: Candidate | undefined;
  const ticked = job.planFile?.isTicked ? job.planFile : undefined;

  /** A tick changes the files, so the final proof runs after it. */
  function tick(steps: Step[]): void {
    if (!ticked || steps.length === 0) return;
    const path = resolve(job.project.root, ticked.path);
    // Said first, so that a crash cannot leave a mark that passes for the user's.
    for (const { id } of steps) log.record({ type: 'step.marked', step: id });
    try {
      writeAtomic(path, ticked.tick(readFileSync(path), steps));
    } catch (error) {
      log.warn(`A step that is done could not be ticked: ${toIterateError(error).message}`);
    }
  }

  return {
    begin: () => protection.agree({ folder }),
    enter: async () => undefined,
    visit: async () => {
      await protection.agree({ folder });
      return undefined;
    },
    placeOf: () => place,
    async submit(step, candidate) {
      latest = candidate;
      if (ticked) {
        tick([step]);
        await place.look(`After the tick of ${step.id}`);
        log.record({ type: 'step.marked', step: step.id, checkpoint: place.checkpoint });
      }
      return { kind: 'landed' };
    },
    findDamage: (step) => findDamage(step, place, parts),

    async prove() {
      const overdue = job.steps.filter(({ key }) => ticked?.overdue.includes(key));
      tick(overdue.filter((step) => !stateOf(log.state, step).isMarkedDone));
      const checks = checksOfResult(job, log.state);
      if (checks.length === 0) return [];
      await place.look('Before the final checks');
      const known = latest?.tree === place.tree ? latest.checks : [];
      const commands = new Set(known.map(({ command }) => command));
      if (checks.every(({ command }) => commands.has(command))) return [];

      const watch = new FileWatch(folder, log.state);
      await watch.noteUsersFiles();
      const emit: typeof log.record = (event) => log.record(event);
      const options = { signal, emit, listener: recordingChecks(emit), untilSettled: true };
      const { result, inspection } = await checkWhereItIs(place, checks, {
        ...options,
        watch,
        known,
      });
      await protection.recordAll(inspection);
      return result && failuresAmong(checks, result);
    },

    async changes() {
      await place.look('End');
      return changesOf(log.state, files.checkpoints, ticked?.path);
    },
    close: async () => undefined,
  };
}

async function changesOf(
  { steps }: RunState,
  checkpoints: Checkpoints,
  ticked?: string,
): Promise<Changes['files']> {
  const worked = steps
    .filter((step) => step.firstCheckpoint)
    .sort((a, b) => Date.parse(a.begunAt ?? '') - Date.parse(b.begunAt ?? ''));
  const paths = [
    ...new Set([
      ...worked.flatMap((step) => step.touched ?? []),
      ...(ticked && !ticked.startsWith('../') ? [ticked] : []),
    ]),
  ];
  return checkpoints.changes({
    from: await checkpoints.orOpening(worked[0]?.firstCheckpoint),
    to: checkpoints.latest,
    paths: worked.every((step) => step.touched) && paths.length <= MOST_PATHS ? paths : null,
  });
}
