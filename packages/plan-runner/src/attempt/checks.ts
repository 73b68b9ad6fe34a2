import type { CheckResult } from '@ci/schema';
import type { Inspection } from '../model/attempt.js';
import { type Check, isVisible, withRetries } from '../model/check.js';
import type { Emit } from '../model/event-log.js';
import type { CheckIo, Place } from '../model/place.js';
import { holdsFor, isFailure } from '../model/proof.js';
import type { FileWatch } from '../protection/file-watch.js';

interface Options extends CheckIo {
  watch: FileWatch;
  emit: Emit;
  /** Whether to rerun checks until every result holds for the files as the last check leaves them. */
  untilSettled: boolean;
  /** Results that already hold for the current files. Their checks need not run again. */
  known?: CheckResult[];
}

/** Runs checks in order in the place's own folder. The result is undefined if the checks were cut short. */
export async function runChecksInRoot(
  place: Place,
  checks: Check[],
  options: Options,
): Promise<{ result: CheckResult[] | undefined; inspection: Inspection }> {
  const before = place.checkpoint;
  const outcome = await options.watch.aroundChecks(
    () => runUntilSettled(place, checks, options),
    () => place.snapshot('Around the checks'),
  );
  // This checkpoint lets an undo tell what the checks wrote from the user's later edits.
  const [step, checkpoint] = [checks.at(-1)?.step, place.checkpoint];
  if (step && checkpoint && checkpoint !== before)
    options.emit({ type: 'checks.finished', step, checkpoint });
  return outcome;
}

/**
 * A check that changes files outdates its own result and all earlier ones. If it changes files a
 * second time, it is assumed to write on every run. From then on it outdates only the other checks,
 * so those run after it.
 */
async function runUntilSettled(
  place: Place,
  checks: Check[],
  { signal, listener, untilSettled, known = [] }: Options,
): Promise<CheckResult[] | undefined> {
  const results = new Map(known.map((result) => [result.command, result]));
  const writers = new Set<string>();
  const outdated = new Set<string>();
  const isDue = ({ command }: Check): boolean => {
    const result = results.get(command);
    return !result || outdated.has(command) || !holdsFor(result, place.tree);
  };
  const hasFailedInView = (check: Check): boolean => {
    const result = results.get(check.command);
    return isVisible(check) && result !== undefined && isFailure(result);
  };

  for (let due = checks.filter(isDue); due.length > 0; due = checks.filter(isDue)) {
    const rank = (check: Check): number =>
      !isVisible(check) ? 2 : writers.has(check.command) ? 0 : 1;
    for (const check of due.sort((a, b) => rank(a) - rank(b))) {
      if (!isVisible(check) && checks.some(hasFailedInView)) break;
      listener.started(check);
      const { result: ran, tree } = (await checkWithRetries(place, check, signal)) ?? {};
      if (!ran) return undefined;
      const hasWritten = place.tree !== tree;
      const alwaysWrites = (hasWritten && writers.has(check.command)) || undefined;
      const result = { ...ran, tree, alwaysWrites };
      listener.finished(check, result);
      results.set(check.command, result);
      outdated.delete(check.command);
      if (!hasWritten || alwaysWrites) continue;
      writers.add(check.command);
      for (const other of results.values()) if (other.alwaysWrites) outdated.add(other.command);
    }
    if (!untilSettled || [...results.values()].some(isFailure)) break;
  }
  return checks.flatMap(({ command }) => results.get(command) ?? []);
}

/** Runs a check with its retries. Returns the result, and the tree on which the last try began. */
export function checkWithRetries(
  place: Place,
  check: Check,
  signal: AbortSignal,
): Promise<{ result: CheckResult; tree: string } | undefined> {
  return withRetries(check, async () => {
    const { tree } = place;
    const result = await place.check(check, signal);
    return result && { result, tree };
  });
}
