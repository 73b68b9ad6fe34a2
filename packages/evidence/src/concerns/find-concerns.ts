import type { Concern } from '@ci/schema';
import type { Division } from '../change.js';
import { holdsTests, splitAtTests } from '../file-kinds.js';
import { findSuppressions } from './suppressions.js';
import { findWeakenedTests } from './tests.js';

const MAX_CONCERNS = 100;

/** The concerns that can be read from a change, without running anything. Pure. */
export function findConcerns({ tests, definitions, sources }: Division): Concern[] {
  const programs = tests.filter(({ path }) => holdsTests(path));
  const withInlineTests = sources.filter(
    ({ before, after }) => splitAtTests(before).tests || splitAtTests(after).tests,
  );
  return [
    ...definitions.flatMap(({ concern }) => concern ?? []),
    ...findWeakenedTests([...programs, ...withInlineTests]),
    ...findSuppressions(sources, programs),
  ].slice(0, MAX_CONCERNS);
}
