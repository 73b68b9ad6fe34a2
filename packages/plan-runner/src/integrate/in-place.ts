import type { Checkpoints } from '@ci/git/internal';
import { type Changes, IterateError } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { type Checked, checksOf, checksOfResult, pairUp } from '../model/check.js';
import { inOrderBegun } from '../model/event-log.js';
import type { Integrator } from '../model/integrator.js';
import { failuresAmong } from '../model/proof.js';
import { removeLeftCopies } from '../places/project-copy.js';
import { openProjectFiles, ProjectPlace } from '../places/project-place.js';
import { findBrokenChecks } from './broken-checks.js';
import { checkProject } from './check-project.js';
import { InPlaceTicks } from './in-place-ticks.js';
import type { IntegratorParts } from './parts.js';

const MAX_PATHS = 1000;

/** The integrator for a run in place. The result is the user's own files, so proven work needs no delivery. */
export async function openInPlace(parts: IntegratorParts): Promise<Integrator> {
  const { job, log, protection, env } = parts;
  // Only a crash leaves copies behind, and searching the temp folder for them may be slow.
  if (log.state.begun && !log.state.end) await removeLeftCopies(job.project);
  const files = await openProjectFiles(job, env);
  const place = new ProjectPlace(job, files, parts);
  const folder = place.protectedFolder;
  await protection.refuseUnacceptedChanges({ folder });
  /** The proof of the step that was done last. */
  let known: Checked[] = [];
  const ticked = job.planFile?.isTicked ? job.planFile : undefined;
  const ticks = ticked && new InPlaceTicks(ticked, place, parts);

  return {
    begin: () => protection.agree({ folder }),
    enter: async () => {
      await protection.freezeAddedFiles(folder);
      return undefined;
    },
    openForChecks: async () => {
      await protection.agree({ folder });
      return undefined;
    },
    placeOf: () => place,
    async submit(step, candidate) {
      known = pairUp(checksOf(job, log.state, step, candidate.attempt), candidate.checks);
      return (await ticks?.land(step, candidate)) ?? { kind: 'landed' };
    },
    async passesAlready(step) {
      await place.snapshot(`Before the checks of ${step.id}`);
      const checks = checksOf(job, log.state, step, 0);
      const options = { known: place.listKnown(), untilSettled: false };
      const { checked, inspection } = await checkProject(place, checks, parts, options);
      await protection.record(step, inspection);
      return checked?.length === checks.length && failuresAmong(checked).length === 0;
    },
    findBrokenChecks: (step) => findBrokenChecks(step, place, parts),

    async prove() {
      ticks?.tickOverdue();
      const checks = checksOfResult(job, log.state);
      if (checks.length === 0) return [];
      await place.snapshot('Before the final checks');
      const proven = new Set(
        known.flatMap(({ check, result }) => (result.tree === place.tree ? check.key : [])),
      );
      if (checks.every((check) => proven.has(check.key))) return [];

      const { checked, inspection } = await checkProject(place, checks, parts, {
        known,
        untilSettled: true,
      });
      await protection.recordAll(inspection);
      const failures = checked && failuresAmong(checked);
      if (failures?.length === 0 && checked?.some(({ result }) => result.tree !== place.tree))
        throw new IterateError(
          'FILES_UNSETTLED',
          'Other files changed in every run of the final checks',
          {
            hint: 'Leave the project alone while they run, or have git ignore what they write. Then run it again.',
          },
        );
      return failures;
    },

    async changes() {
      await place.snapshot('End');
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
  const worked = inOrderBegun(steps);
  const paths = [
    ...new Set([
      ...worked.flatMap((step) => step.touched ?? []),
      ...(ticked && !ticked.startsWith('../') ? [ticked] : []),
    ]),
  ];
  return checkpoints.changes({
    from: await checkpoints.orOpening(worked[0]?.firstCheckpoint),
    to: checkpoints.latest,
    paths: worked.every((step) => step.touched) && paths.length <= MAX_PATHS ? paths : null,
  });
}
