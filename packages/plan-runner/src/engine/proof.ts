import { type CheckResult, listSome, plural } from '@ci/schema/internal';
import { breachesOf, type RunState, type StepState } from '@ci/status/internal';
import type { Settings } from './job.js';

export type Surroundings = Pick<RunState, 'breaches' | 'worktrees' | 'start'>;

/** What stands between the latest attempt and its review. Empty when nothing does. */
export function findShortfalls(run: Surroundings, step: StepState): string[] {
  if (step.hasUnreadNote) return ['the user has left a note since it began'];
  const conflicts = run.worktrees[step.key]?.conflicts ?? [];
  if (conflicts.length > 0) return [`conflicts are open in ${listSome(conflicts, 5)}`];

  const files = breachesOf(run, step).filter(({ kind }) => kind === 'file');
  const changed = listSome(
    files.map(({ name, change }) => `${name} was ${change}`),
    5,
  );
  return [
    ...claimShortfall(run, step),
    ...step.checks.flatMap((command, index) =>
      step.results[index] && !isFailure(step.results[index])
        ? []
        : [`the check \`${command}\` failed`],
    ),
    ...(changed ? [`the protected file ${changed}`] : []),
  ];
}

/** Whether the latest attempt has all the proof that is asked of it. */
export function isProven(run: Surroundings, step: StepState, { verify }: Settings): boolean {
  const isReviewed = !verify || step.review?.answer?.verdict === 'pass';
  return isReviewed && findShortfalls(run, step).length === 0;
}

export function isFailure({ passed, isAdvisory }: CheckResult): boolean {
  return !passed && !isAdvisory;
}

/** Whether more than the agent's word stands behind a done step. */
export function isVerified({ results, verdict }: StepState): boolean {
  return results.some(({ passed }) => passed) || verdict?.verdict === 'pass';
}

/** Why a step counts as done. */
export function describeProof(step: StepState): string {
  if (!isVerified(step) && step.path)
    return step.isCommand
      ? 'The command succeeded'
      : 'Unverified: no contract, check or review passed';
  if (!isVerified(step))
    return 'The agent claims that it is done. Unverified: no check or review ran';
  const passed = step.results.filter((result) => result.passed).length;
  const checks = passed > 0 ? [plural(passed, 'check')] : [];
  const review =
    step.verdict?.verdict === 'pass' ? [checks.length > 0 ? 'the review' : 'The review'] : [];
  return `${[...checks, ...review].join(' and ')} passed`;
}

function claimShortfall(run: Surroundings, step: StepState): string[] {
  const { report } = step;
  // A pipeline's step answers with its artifacts.
  if (run.start?.source.kind === 'pipeline') return report?.problems ?? [];
  if (report?.claim) return report.claim.complete ? [] : ['the agent says that work remains'];
  if (report?.claimProblem) return ['the status file could not be read'];
  return speaksForItself(run, step) ? [] : ['the agent made no claim'];
}

/** A phase needs no claim if it changed files unhindered, and there is more than its word to go by. */
function speaksForItself({ start }: Surroundings, { report, checks }: StepState): boolean {
  if (start?.source.kind !== 'plan' || !report || report.denials.length > 0) return false;
  const { file } = start.source;
  const canBeProven = checks.length > 0 || start.options.verify === true;
  return canBeProven && report.files.some((path) => path !== file);
}
