import type { Mutant } from '@ci/schema';
import type { FileChange } from '../change.js';
import {
  hasClashed,
  isLinter,
  isLintFailure,
  NEW,
  type RunChecks,
  type TrialResult,
} from '../trial.js';
import { chooseMutants } from './choose-mutants.js';

/** A mutant may loop for ever. A check gets this many times its own time, and some more for a busy machine. */
const TIME_FACTOR = 3;
const SPARE_MS = 5000;

/** What compilers and type checkers print when they refuse code. */
const REFUSAL = new RegExp(
  [
    /error TS\d+:|error\[E\d+\]|error: could not compile|\[(build|setup) failed\]|^\S+\.go:\d+:\d+: /,
    /COMPILATION ERROR|\.java:\d+: error:|\.py:\d+:(\d+:)? error:|\.py:\d+:\d+ - error:/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

/**
 * Runs the checks on each mutant. One that does not compile is left out, since it says nothing of the
 * tests. `killers` are the checks that killed any.
 */
export async function tryMutants(
  sources: FileChange[],
  most: number,
  run: RunChecks,
): Promise<{ mutants: Mutant[]; killers: string[] }> {
  const files = await chooseMutants(sources, most);
  const control = files.length > 0 ? await run(NEW) : [];
  const judges = control.filter(({ command, passed }) => passed && !isLinter(command));
  if (judges.length === 0) return { mutants: [], killers: [] };
  const limits = new Map(judges.map((it) => [it.command, it.durationMs * TIME_FACTOR + SPARE_MS]));

  const tried = await Promise.all(
    files.map(async ({ text, ...mutant }) => {
      const results = await run({ undone: [], mutated: { path: mutant.path, text }, limits });
      const failures = results.filter(({ passed }) => !passed);
      return failures.some(isRefusal) ? [] : { mutant, failures };
    }),
  );
  const counted = tried.flat();
  return {
    mutants: counted.map(({ mutant, failures }) => ({ ...mutant, killed: failures.length > 0 })),
    killers: [
      ...new Set(counted.flatMap(({ failures }) => failures.map(({ command }) => command))),
    ],
  };
}

function isRefusal(result: TrialResult): boolean {
  return (
    result.hasFailedSetup ||
    hasClashed(result) ||
    isLintFailure(result) ||
    REFUSAL.test(result.output)
  );
}
