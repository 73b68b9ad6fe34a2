import type { CheckResult } from '@ci/schema';
import type { Candidate } from '../model/attempt.js';
import { baselineChecks, recordingBaseline } from '../model/check.js';
import { isTry } from '../model/proof.js';
import type { FileWatch } from '../protection/file-watch.js';
import type { Attempt } from './attempt.js';
import { runChecks } from './checks.js';

/**
 * Runs the checks on the files that the agent is about to work on. Returns the attempt with their
 * results as its baseline, or undefined if the checks were stopped.
 */
export async function takeBaseline(
  attempt: Attempt,
  watch: FileWatch,
): Promise<Attempt | undefined> {
  const { spec, io, place } = attempt;
  const { emit } = io;
  const checks = baselineChecks(spec.checks);
  await watch.noteUsersFiles();
  const commands = checks.map(({ command }) => command);
  emit({
    type: 'baseline.started',
    step: spec.step.id,
    checks: commands,
    checkpoint: place.checkpoint,
  });
  const result = await runChecks(attempt, { checks }, { watch, listener: recordingBaseline(emit) });
  if (!result) return undefined;
  const protection = { ...spec.protection, violations: watch.violations };
  return { ...attempt, spec: { ...spec, protection, baseline: result } };
}

/**
 * Gets the result of a step's old tree, which is its evidence if its agent changes no test. In place
 * that is done first, since a copy would have to be checked twice.
 */
export async function checkOldTree(attempt: Attempt, watch: FileWatch): Promise<void> {
  const { spec, io, place } = attempt;
  if ('prove' in place) return place.checkOldTree(spec, io.signal);
  const checks = baselineChecks(spec.checks);
  const known = place.listKnown?.() ?? [];
  if (checks.every(({ key }) => known.some(({ check }) => check.key === key))) return;
  await watch.noteUsersFiles();
  await runChecks(attempt, { checks }, { watch, known, listener: { started() {}, finished() {} } });
}

/**
 * The checks that still cannot be found after a claim of completion, although the agent was told
 * that they were missing. A missing file may be what the agent is meant to write, so it is listed
 * only after a second attempt.
 */
export function findStillMissing({ spec, tools }: Attempt, { work, checks }: Candidate): string[] {
  if (!work.claim?.complete && !isTry(spec.step.policy)) return [];
  const told = [
    ...spec.baseline.filter(({ missing }) => missing === 'command'),
    ...spec.past.results.filter(({ missing }) => missing),
  ];
  const isAmong = (results: CheckResult[], command: string): boolean =>
    results.some((it) => tools.clean(it.command) === tools.clean(command));
  // If a check could be found before the work, the agent broke it and can repair it.
  const wereFound = spec.baseline.filter(({ missing }) => !missing);
  return checks.flatMap(({ command, missing }) =>
    missing && isAmong(told, command) && !isAmong(wereFound, command) ? command : [],
  );
}
