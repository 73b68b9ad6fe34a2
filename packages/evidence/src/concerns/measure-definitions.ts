import type { Change, Division, FileChange } from '../change.js';
import { changesInlineTests } from '../file-kinds.js';
import { findChangedDefinition, mayDefineChecks, traceChecks } from './check-definitions.js';

const BENCHMARK =
  /(^|\/)_*(bench(es|marks?)?|perf)_*\/|(^|[/._-])bench(marks?)?\.\w+$|(^|\/)(bench(mark)?[_-][^/]*|\.size-limit\b[^/]*|\.coveragerc)$/i;

/** The changed files that define a measure: those that would define it as a check, and benchmarks with their data. */
export async function findChangedMeasure(
  { changed, before, after }: Change,
  command: string,
): Promise<FileChange[]> {
  const traced = await traceChecks([command], before);
  const files: FileChange[] = [];
  for (const path of changed.filter((it) => BENCHMARK.test(it) || mayDefineChecks(it, traced))) {
    const file = { path, before: await before(path), after: await after(path) };
    if (BENCHMARK.test(path) || findChangedDefinition(file, traced)) files.push(file);
  }
  return files;
}

/** The paths of the changed tests, with those that share a file with code. Pure. */
export function listChangedTests({ tests, sources }: Division): string[] {
  return [...tests, ...sources.filter(changesInlineTests)].map(({ path }) => path);
}
