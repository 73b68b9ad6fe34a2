import { type Breach, listSome, plural } from '@ci/schema';
import type { StepState } from '@ci/status';

/** What stands between the latest attempt and its review. Empty when nothing does. */
export function findShortfalls(step: StepState, breaches: Breach[]): string[] {
  if (step.hasUnreadNote) return ['the user has left a note since it began'];
  const files = breaches.filter(({ kind }) => kind === 'file');
  const changed = listSome(
    files.map(({ name, change }) => `${name} was ${change}`),
    5,
  );
  return [
    ...claimShortfall(step),
    ...step.checks.flatMap((command, index) =>
      step.results[index]?.passed ? [] : [`the check \`${command}\` failed`],
    ),
    ...(changed ? [`the protected file ${changed}`] : []),
  ];
}

/** Whether more than the agent's word stands behind a done step. */
export function isVerified({ checks, verdict }: StepState): boolean {
  return checks.length > 0 || verdict?.verdict === 'pass';
}

/** Why a step counts as done. */
export function describeProof(step: StepState): string {
  if (!isVerified(step))
    return 'The agent claims that it is done. Unverified: no check or review ran';
  const checks = step.checks.length > 0 ? [plural(step.checks.length, 'check')] : [];
  const review =
    step.verdict?.verdict === 'pass' ? [checks.length > 0 ? 'the review' : 'The review'] : [];
  return `${[...checks, ...review].join(' and ')} passed`;
}

function claimShortfall({ report }: StepState): string[] {
  if (report?.claim) return report.claim.complete ? [] : ['the agent says that work remains'];
  return [report?.claimProblem ? 'the status file could not be read' : 'the agent made no claim'];
}
