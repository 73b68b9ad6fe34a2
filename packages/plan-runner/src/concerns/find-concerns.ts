import type { Concern } from '@ci/schema';
import pLimit from 'p-limit';
import type { Versions } from '../model/place.js';
import { findChangedDefinition, mayDefineChecks, traceChecks } from './check-definitions.js';
import { type FileChange, findWeakenedTests, mayHoldTests } from './tests.js';

const MAX_CONCERNS = 100;
const READS_AT_ONCE = 8;

/** The changes that may have weakened the proof: tests that are deleted or skipped, and edits to what defines a check. */
export async function findConcerns(
  { changed, before, after }: Versions,
  checks: string[],
): Promise<Concern[]> {
  if (changed.length === 0) return [];
  const inTurn = pLimit(READS_AT_ONCE);
  const read = (path: string): Promise<FileChange> =>
    inTurn(async () => ({ path, before: await before(path), after: await after(path) }));

  const definitions = await traceChecks(checks, before);
  const [checkChanges, testChanges] = await Promise.all([
    Promise.all(changed.filter((path) => mayDefineChecks(path, definitions)).map(read)),
    Promise.all(changed.filter(mayHoldTests).map(read)),
  ]);
  return [
    ...checkChanges.filter(differs).flatMap((change) => findChangedDefinition(change, definitions)),
    ...findWeakenedTests(testChanges.filter(differs)),
  ].slice(0, MAX_CONCERNS);
}

function differs({ before, after }: FileChange): boolean {
  return before !== after;
}
