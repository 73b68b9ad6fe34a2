import { basename } from 'node:path';
import { type Concern, type Evidence, listSome } from '@ci/schema';
import type { Division, FileChange } from './change.js';
import { isManifest } from './file-kinds.js';
import { hasClashed, isLintFailure, NEW, OLD, type RunChecks, type TrialResult } from './trial.js';

/** What the two cross runs have shown. */
export interface Crossed extends Pick<Evidence, 'seenBy' | 'concerns'> {
  /** Whether a check failed for a reason that says nothing of the work. */
  isInconclusive: boolean;
  /** Whether only linters saw the work. */
  isOnlyLint?: boolean;
}

/** Runs the new tests on the old code, and the old tests on the new code. */
export async function crossTestsAndCode(
  division: Division,
  checks: string[],
  run: RunChecks,
): Promise<Crossed> {
  const tests = [
    ...new Map([...division.tests, ...division.definitions].map((it) => [it.path, it])).values(),
  ];
  if (tests.length === 0) return { ...(await findFailingWithout(run)), concerns: [] };

  // New tests may need new dependencies, and lacking one says nothing of the code.
  const code = division.code.filter((path) => !isManifest(path));
  // A check that names a new test could only fail to find it.
  const undone = tests.filter((it) => it.before !== undefined || !isNamedIn(checks, it.path));
  const hasOnlyTests = division.code.length === 0 && undone.length === tests.length;
  const [ofOldTests, ofOldCode] = await Promise.all([
    run(hasOnlyTests ? OLD : { undone: undone.map(({ path }) => path) }),
    code.length > 0 ? run({ undone: code }) : [],
  ]);
  const [seen, concerns] = await Promise.all([
    confirm(ofOldCode, ofOldTests, run),
    findChangedBehaviour(undone, ofOldTests, run),
  ]);
  return { ...seen, concerns };
}

/** The checks that fail without the work, tests and all, and pass with it. */
export async function findFailingWithout(run: RunChecks): Promise<Omit<Crossed, 'concerns'>> {
  return confirm(await run(OLD), [], run);
}

/** Whether a check ran to its end and failed. */
function isFailingTrial(result: TrialResult): boolean {
  const { passed, hasTimedOut, hasFailedSetup, missing = 'file' } = result;
  return !passed && !hasTimedOut && !hasFailedSetup && missing === 'file' && !hasClashed(result);
}

/**
 * Some checks fail in any copy. So a failure counts only if the same check has passed on the new code,
 * as in `earlier`, or passes now.
 */
async function confirm(
  results: TrialResult[],
  earlier: TrialResult[],
  run: RunChecks,
): Promise<Omit<Crossed, 'concerns'>> {
  const failures = results.filter(isFailingTrial);
  const confirmedBy = (others: TrialResult[]): TrialResult[] =>
    failures.filter((it) => it.canPass || hasPassed(others, it));
  let confirmed = confirmedBy(earlier);
  if (confirmed.length === 0 && failures.length > 0) confirmed = confirmedBy(await run(NEW));
  return {
    seenBy: confirmed.map(({ command }) => command),
    isOnlyLint: confirmed.length > 0 && confirmed.every(isLintFailure),
    isInconclusive: confirmed.length === 0 && results.some(({ passed }) => !passed),
  };
}

/** A concern for each test that may be why the checks pass, if they do not pass with the old tests. */
async function findChangedBehaviour(
  undone: FileChange[],
  results: TrialResult[],
  run: RunChecks,
): Promise<Concern[]> {
  // Old tests that hang or cannot be set up have not passed either, so any failure is in question.
  let failures = results.filter(({ passed }) => !passed);
  if (failures.some(({ canPass }) => !canPass)) {
    const control = await run(NEW);
    failures = failures.filter((it) => it.canPass || hasPassed(control, it));
  }
  const edited = undone.filter(
    ({ path, before }) => before !== undefined || basename(path) === 'conftest.py',
  );
  if (edited.length === 0 && failures.length > 0) {
    // A project's first tests loosen nothing, although its check failed for the lack of any.
    const old = await run(OLD);
    failures = failures.filter((it) => hasPassed(old, it));
  }
  if (failures.length === 0) return [];

  const suspects = edited.length > 0 ? edited : undone;
  const named = suspects.filter(({ path }) =>
    failures.some(({ output }) => output.includes(basename(path))),
  );
  const commands = listSome(
    failures.map(({ command }) => `\`${command}\``),
    3,
  );
  const message = `With the tests as they were, the new code fails ${commands}. Tested behaviour has changed, or a test was loosened`;
  return (named.length > 0 ? named : suspects).map(({ path }) => ({
    kind: 'test-changed',
    path,
    message,
  }));
}

function hasPassed(results: TrialResult[], { command }: TrialResult): boolean {
  return results.some((it) => it.passed && it.command === command);
}

/** Whether a command names that file, by its path or as a module. */
function isNamedIn(commands: string[], path: string): boolean {
  const stem = basename(path).replace(/\.\w+$/, '');
  return commands.some(
    (it) => it.includes(basename(path)) || it.split(/[\s'"/.:=]/).includes(stem),
  );
}
