import {
  type EventOf,
  type Evidence,
  type EvidenceLevel,
  listSome,
  plural,
  type StepEvidence,
} from '@ci/schema';
import type { StepState } from './run-state.js';
import { refundAttempt } from './streaks.js';

type Findings = Pick<Evidence, 'seenBy' | 'doubt' | 'mutants' | 'isMeasured'>;

/** Why the checks are not enough, as text for people. */
const DOUBTS: Record<NonNullable<Evidence['doubt']>, string> = {
  unseen: 'no check fails without the work',
  'no-code': 'no code was changed for a check to see',
  'inline-tests': 'tests and code share a file, so they cannot be run against each other',
  'only-linters': 'only a linter fails without the work',
  inconclusive: 'without the work, the checks could not run to a result that counts',
};

const LABELS: Record<EvidenceLevel, string> = {
  tested: 'Tested',
  reviewed: 'Reviewed',
  none: 'Unverified',
};

/** The levels in the order in which they deserve a person's attention. */
const LEVELS: EvidenceLevel[] = ['none', 'reviewed', 'tested'];

/** Records a step's evidence. A surviving mutant proves no fault, so an attempt that goes back for one is refunded. */
export function afterEvidence(step: StepState, event: EventOf<'evidence.found'>): StepState {
  const { attempt, digest, isReturned } = event;
  return {
    ...step,
    evidence: { ...event.evidence, attempt, digest },
    returnedAttempt: isReturned ? attempt : step.returnedAttempt,
    streaks: isReturned ? refundAttempt(step.streaks) : step.streaks,
  };
}

/** What the checks said of the step's latest attempt, if they were asked. */
export function currentEvidence({ evidence, attempts }: StepState): Evidence | undefined {
  return evidence?.attempt === attempts ? evidence : undefined;
}

export function levelOf(
  evidence: Pick<Evidence, 'seenBy'> | undefined,
  isReviewed: boolean,
): EvidenceLevel {
  return evidence?.seenBy.length ? 'tested' : isReviewed ? 'reviewed' : 'none';
}

/** The level of a step that has just been proven. If it was done unverified before, only a review covers that work. */
export function levelAfterProof(step: StepState): EvidenceLevel {
  return levelOf(
    step.level === 'none' ? undefined : currentEvidence(step),
    step.verdict?.verdict === 'pass',
  );
}

/** What saw each done step, in the order of the steps. */
export function listEvidence(steps: StepState[]): StepEvidence[] {
  return steps
    .filter(({ status }) => status === 'completed')
    .map((it) => ({
      step: it.id,
      level: it.level ?? 'none',
      mutants: currentEvidence(it)?.mutants ?? [],
    }));
}

/** The done steps with what saw each, as text for people. Those that no check saw come first. */
export function rankByEvidence(
  steps: StepState[],
): { step: StepState; level: EvidenceLevel; text: string }[] {
  return steps
    .filter(({ status }) => status === 'completed')
    .map((step) => {
      const { level = 'none' } = step;
      return { step, level, text: describeLevel(level, currentEvidence(step)) };
    })
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** Says what saw some work: "Tested: `npm test` fails without the work". */
export function describeLevel(level: EvidenceLevel, evidence: Findings | undefined): string {
  const found = evidence && describeEvidence(evidence);
  const isTested = level === 'tested';
  const who = isTested
    ? 'a check saw the work'
    : `${level === 'reviewed' ? 'only a' : 'no check or'} reviewer saw the work`;
  if (!found || (!isTested && !evidence.doubt)) return `${LABELS[level]}: ${who}`;
  return `${LABELS[level]}: ${found}`;
}

/** Says what the checks make of some work, to follow a colon. */
export function describeEvidence({ seenBy, doubt, mutants, isMeasured }: Findings): string {
  const checks = listSome(
    seenBy.map((it) => `\`${it}\``),
    3,
  );
  if (isMeasured) return `${checks} is worse without the work`;
  const crossed = doubt
    ? DOUBTS[doubt]
    : `${checks} ${seenBy.length > 1 ? 'fail' : 'fails'} without the work`;
  const killed = mutants.filter((it) => it.killed).length;
  return mutants.length > 0
    ? `${crossed}; ${killed} of ${plural(mutants.length, 'mutant')} killed`
    : crossed;
}

/** Whether a reviewer has seen a done step's work, or a check that is in no doubt. */
export function isSeen(step: StepState): boolean {
  const isInDoubt = currentEvidence(step)?.doubt && step.verdict?.verdict !== 'pass';
  return (step.level ?? 'none') !== 'none' && !isInDoubt;
}
