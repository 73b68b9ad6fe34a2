import type { CheckResult } from '@ci/schema';
import type { Inspection } from '../model/attempt.js';
import {
  type Check,
  type Checked,
  identityOf,
  isVisible,
  toLists,
  withoutRepeats,
  withRetries,
} from '../model/check.js';
import type { Emit } from '../model/event-log.js';
import type { CheckedInRoot, CheckIo } from '../model/place.js';
import { failuresAmong } from '../model/proof.js';
import { type Round, settle } from '../model/settle.js';
import type { FileWatch } from '../protection/file-watch.js';
import type { Attempt } from './attempt.js';

interface Options extends CheckIo {
  watch: FileWatch;
  emit: Emit;
  /** Whether to run the checks again if they change files, so that the results hold for the files as they are left. */
  untilSettled: boolean;
  /** Earlier results. A check that has one for the current files need not run again. */
  known?: Checked[];
}

/** Runs checks in order in the place's own folder. The result is undefined if the checks were cut short. */
export async function runChecksInRoot(
  place: CheckedInRoot,
  checks: Check[],
  options: Options,
): Promise<{ checked: Checked[] | undefined; inspection: Inspection }> {
  const before = place.checkpoint;
  const { result: checked, inspection } = await options.watch.aroundChecks(
    () => runUntilSettled(place, checks, options),
    () => place.snapshot('Around the checks'),
  );
  // This checkpoint lets an undo tell what the checks wrote from the user's later edits.
  const [step, checkpoint] = [checks.at(-1)?.step, place.checkpoint];
  if (step && checkpoint && checkpoint !== before)
    options.emit({ type: 'checks.finished', step, checkpoint });
  return { checked, inspection };
}

async function runUntilSettled(
  place: CheckedInRoot,
  checks: Check[],
  options: Options,
): Promise<Checked[] | undefined> {
  const made = new Set<string>();
  const round = await settle<Round & { checked: Checked[] }>(async (last) => {
    const findChanges = await place.watchFiles();
    const checked = await runInOrder(place, checks, options);
    if (!checked) return undefined;
    const passed = failuresAmong(checked).length === 0;
    // Nothing can be put back here, so a failure stands.
    const changes = passed && options.untilSettled ? await findChanges() : [];
    for (const { path, kind } of changes) if (kind === 'added') made.add(path);
    // Checks may replace their own reports under new names every time. But no earlier change to a file
    // explains why it is reverted, as by the user's `git stash`.
    const changed = changes
      .filter(({ path }) => !last || !made.has(path))
      .map(({ path, kind }) => `${kind} ${path}`);
    return { checked, passed, changed };
  });
  if (!round?.isSettled || !round.passed || !options.untilSettled) return round?.checked;
  return round.checked.map(({ check, result }) => ({
    check,
    result: { ...result, tree: place.tree },
  }));
}

/**
 * All lists share one folder here, and each skips the beginning that it shares with the list before
 * it. The hidden checks come last, and only if the others pass.
 */
async function runInOrder(
  place: CheckedInRoot,
  checks: Check[],
  { signal, listener, known = [] }: Options,
): Promise<Checked[] | undefined> {
  const visible = toLists(checks.filter(isVisible)).flatMap((list, at, lists) =>
    list.filter(({ key }, index) => key !== lists[at - 1]?.[index]?.key),
  );
  const hidden = withoutRepeats(
    checks.filter((it) => !isVisible(it)),
    identityOf,
  );
  const earlier = new Map(known.map(({ check, result }) => [check.key, result]));
  const checked: Checked[] = [];
  for (const group of [visible, hidden]) {
    if (failuresAmong(checked).length > 0) break;
    for (const check of group) {
      let result = earlier.get(check.key);
      if (result?.tree !== place.tree) {
        listener.started(check);
        result = await checkWithRetries(place, check, signal);
        if (!result) return undefined;
        listener.finished(check, result);
      }
      checked.push({ check, result });
    }
  }
  return checked;
}

/** Runs a check with its retries. Its result names the tree on which the last try began. */
export function checkWithRetries(
  place: CheckedInRoot,
  check: Check,
  signal: AbortSignal,
): Promise<CheckResult | undefined> {
  return withRetries(check, async () => {
    const { tree } = place;
    const result = await place.check(check, signal);
    return result && { ...result, tree };
  });
}

/**
 * Runs an attempt's checks wherever its place has them run, and inspects the protected files. With a
 * `commitMessage`, the checks are the step's proof. Returns undefined if they were cut short.
 */
export async function runChecks(
  { spec, io, place }: Attempt,
  request: { checks: Check[]; commitMessage?: string },
  { watch, listener, known }: Pick<Options, 'watch' | 'listener' | 'known'>,
): Promise<CheckResult[] | undefined> {
  const { signal, emit } = io;
  if ('prove' in place) {
    const results = await place.prove(spec, request, { signal, listener });
    await io.onInspection(await watch.inspect());
    return results;
  }
  const untilSettled = request.commitMessage !== undefined;
  const options = { signal, emit, watch, listener, untilSettled, known };
  const { checked, inspection } = await runChecksInRoot(place, request.checks, options);
  await io.onInspection(inspection);
  return checked?.map(({ result }) => result);
}
