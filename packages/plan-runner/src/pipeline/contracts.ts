import { basename, dirname, join } from 'node:path';
import { readText } from '@ci/files';
import { findArtifactProblem, type Harvest, mountOf, sourceOf } from '@ci/sandbox/internal';
import { type CheckResult, listSome, plural } from '@ci/schema';
import type { PipelineStep } from './compile-steps.js';
import { compileSchema } from './json-schema.js';

/** The problems that keep a step's work from being delivered, even if its checks pass. */
export function findProblems({ root, definition }: PipelineStep, harvest: Harvest): string[] {
  return [
    describeReadOnlyChanges(harvest.violations) ?? [],
    harvest.undeliverable
      .slice(0, 5)
      .map(
        (path) =>
          `${path} cannot be written back: a mount must stay in place, and names must be UTF-8`,
      ),
    definition.artifacts.flatMap(({ name, path }) => {
      const problem = findArtifactProblem(root, path);
      return problem ? `the artifact ${name} (${path}) ${problem}` : [];
    }),
  ].flat();
}

export function describeReadOnlyChanges(paths: string[]): string | undefined {
  return paths.length > 0 ? `it changed what is read-only: ${listSome(paths, 5)}` : undefined;
}

/** Checks a `json_schema` contract. */
export function matchSchema(
  { root, definition }: PipelineStep,
  { schema, source }: { schema: unknown; source: string },
): Omit<CheckResult, 'command'> {
  const began = performance.now();
  // The runner is outside bubblewrap, where a read-only mount is an empty folder, so it reads the
  // mount's source.
  const mount = mountOf(source, definition.mounts);
  const original = mount?.mode === 'readonly' ? sourceOf(source, mount) : undefined;
  const problems = original
    ? validateFile(dirname(original), basename(original), compileSchema(schema))
    : validateFile(root, source, compileSchema(schema));
  return {
    passed: problems.length === 0,
    ended: problems.length === 0 ? 'valid' : plural(problems.length, 'problem'),
    output: problems.join('\n'),
    durationMs: Math.round(performance.now() - began),
  };
}

function validateFile(
  root: string,
  source: string,
  validate: (value: unknown) => string[],
): string[] {
  const problem = findArtifactProblem(root, source);
  if (problem) return [`${source} ${problem}`];
  try {
    return validate(JSON.parse(readText(join(root, source)) ?? ''));
  } catch (error) {
    return [`${source} cannot be read as JSON: ${error instanceof Error ? error.message : ''}`];
  }
}
