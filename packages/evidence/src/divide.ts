import pLimit from 'p-limit';
import type { Change, Division, FileChange } from './change.js';
import {
  findChangedDefinition,
  mayDefineChecks,
  traceChecks,
} from './concerns/check-definitions.js';
import { isSource, isTestPath } from './file-kinds.js';

const READS_AT_ONCE = 8;

/** What tells tests from code. */
export interface DivideOptions {
  /** The commands of the checks. */
  checks: string[];
  /** Accepts the files that are tests although the usual names do not say so. */
  isTest?: (path: string) => boolean;
}

/** Divides a change into tests, the files that define the checks, and code. It runs nothing. */
export async function divide(
  { changed, before, after }: Change,
  options: DivideOptions,
): Promise<Division> {
  const division: Division = { tests: [], definitions: [], code: [], sources: [] };
  if (changed.length === 0) return division;
  const traced = await traceChecks(options.checks, before);
  const isTest = (path: string): boolean => isTestPath(path) || options.isTest?.(path) === true;
  const read = async (path: string): Promise<FileChange> =>
    isTest(path) || isSource(path) || mayDefineChecks(path, traced)
      ? { path, before: await before(path), after: await after(path) }
      : { path };

  const inTurn = pLimit(READS_AT_ONCE);
  for (const file of await Promise.all(changed.map((path) => inTurn(read, path)))) {
    const { path } = file;
    const differs = file.before !== file.after;
    // A test that a check runs as a script is no weaker for gaining cases at its end.
    const hasOnlyGrown =
      isTest(path) && traced.files.has(path) && file.after?.startsWith(file.before ?? '');
    const definition = differs && !hasOnlyGrown && findChangedDefinition(file, traced);
    if (definition) division.definitions.push({ ...file, ...definition });
    if (isTest(path) && differs) division.tests.push(file);
    if (isTest(path) || definition) continue;
    division.code.push(path);
    if (differs && isSource(path)) division.sources.push(file);
  }
  return division;
}
