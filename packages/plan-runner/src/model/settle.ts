/** One run of all the checks. */
export interface Round {
  passed: boolean;
  /** The files that the checks changed, and on which the next round would run. */
  changed: string[];
}

const MAX_ROUNDS = 4;

/**
 * Runs the checks, and runs them again if they changed a file that no earlier round changed. So a
 * lock file is checked as it was rewritten, and a timestamp causes no loop. Checks that fail and
 * change files, as some formatters do, get one more round in which to pass. Returns the round that
 * counts, or undefined if one was cut short.
 */
export async function settle<Result extends Round>(
  runRound: (last: Result | undefined, seen: Set<string>) => Promise<Result | undefined>,
): Promise<(Result & { isSettled: boolean }) | undefined> {
  const seen = new Set<string>();
  let last: Result | undefined;
  for (let count = 1; ; count++) {
    const round = await runRound(last, seen);
    if (!round) return undefined;
    if (last && !last.passed && !round.passed) return { ...last, isSettled: false };
    const isSettled = round.changed.every((path) => seen.has(path));
    if (isSettled || count === MAX_ROUNDS) return { ...round, isSettled };
    for (const path of round.changed) seen.add(path);
    last = round;
  }
}

/** How a file has changed. It is `reverted` if it is gone, or is back to how it was last committed. */
export interface FileChange {
  path: string;
  kind: 'added' | 'edited' | 'reverted';
}

/** The files that differ between two lists of stamps, which are by path. */
export function compareStamps(
  before: Map<string, unknown>,
  after: Map<string, unknown>,
): FileChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => ({
      path,
      kind: !before.has(path) ? 'added' : after.has(path) ? 'edited' : 'reverted',
    }));
}
