import { basename, dirname, join } from 'node:path';
import { readText } from '@ci/files';
import { findArtifactProblem, mountOf, sourceOf } from '@ci/sandbox/internal';
import { type CheckResult, listSome, plural } from '@ci/schema/internal';
import { runCommand } from '../../engine/command.js';
import type { Run } from '../../engine/run.js';
import { fillCommand, INPUT_VARIABLE } from '../fill-input.js';
import { compileSchema } from '../json-schema.js';
import type { StepInFolder } from './step-folder.js';

/** Runs a step's contract, and then the user's checks. Gives false if they were cut short. */
export async function checkContract(run: Run, step: StepInFolder): Promise<boolean> {
  const { recorder } = run;
  const { contract } = step.definition;
  const where = { step: step.id, attempt: run.stateOf(step).attempts };
  for (const [index, command] of step.checks.entries()) {
    const own = index === 0 ? contract : undefined;
    recorder.record({ type: 'check.started', ...where, command });
    const result =
      own?.type === 'json_schema'
        ? matchSchema(step, own)
        : await runTemplate(run, step, { command, attempt: where.attempt });
    if (!result) return false;
    recorder.record({
      type: 'check.finished',
      ...where,
      index,
      ...result,
      command,
      isAdvisory: own?.mustPass === false || undefined,
    });
  }

  const ranCommands = step.checks.length > (contract?.type === 'json_schema' ? 1 : 0);
  const [problem] =
    ranCommands && step.place.harvest.violations.length === 0
      ? describeViolations(step.place.findViolations())
      : [];
  if (problem)
    recorder.record({
      type: 'attempt.faulted',
      step: step.id,
      problem: `in its checks, ${problem}`,
      isBlameless: false,
    });
  return true;
}

/** Runs a command that may hold `{{ input }}`. Gives undefined if it was cut short. */
export function runTemplate(
  run: Run,
  step: StepInFolder,
  { command, attempt }: { command: string; attempt: number },
): Promise<CheckResult | undefined> {
  const filled = fillCommand(command);
  const env = filled === command ? undefined : { [INPUT_VARIABLE]: step.place.input };
  return runCommand(run, step, { command: filled, attempt, env, signal: run.attemptSignal(step) });
}

export function describeViolations(paths: string[]): string[] {
  return paths.length > 0 ? [`it changed what is read-only: ${listSome(paths, 5)}`] : [];
}

function matchSchema(
  { root, definition }: StepInFolder,
  { schema, source }: { schema: unknown; source: string },
): Omit<CheckResult, 'command'> {
  const began = performance.now();
  // Outside bubblewrap, a read-only mount is an empty folder.
  const mount = mountOf(source, definition.mounts);
  const original = mount?.mode === 'readonly' ? sourceOf(source, mount) : undefined;
  const problems = original
    ? findProblems(dirname(original), basename(original), compileSchema(schema))
    : findProblems(root, source, compileSchema(schema));
  return {
    passed: problems.length === 0,
    ended: problems.length === 0 ? 'valid' : plural(problems.length, 'problem'),
    output: problems.join('\n'),
    durationMs: Math.round(performance.now() - began),
  };
}

function findProblems(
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
