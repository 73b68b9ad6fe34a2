import { digestText } from '@ci/files';
import { digestFailure, listDurations } from '@ci/files/internal';
import {
  type CheckResult,
  type Claim,
  type EventOf,
  type Evidence,
  type GateFinding,
  listSome,
  plural,
  type Verdict,
} from '@ci/schema';
import type { Step, StepPolicy } from '@ci/schema/internal';
import {
  currentEvidence,
  describeEvidence,
  describeMeasurement,
  type StepState,
} from '@ci/status/internal';
import type { Candidate } from './attempt.js';
import type { Checked } from './check.js';

// The rules for what counts as proven. They are pure, and the executor and the engine share them.

const MAX_NAMED = 5;

/** The reasons why a candidate is not done, leaving its review aside. Empty if there are none. */
export function findShortfalls(candidate: Candidate, policy: StepPolicy): string[] {
  const { conflicts, required, checks, tree } = candidate;
  if (conflicts.length > 0) return [`conflicts are open in ${listSome(conflicts, MAX_NAMED)}`];
  const results = new Map(checks.map((result) => [result.command, result]));
  const due = candidate.isUnchecked ? [] : required;
  const failures = due.flatMap((command) => results.get(command) ?? []).filter(isFailure);
  const failed = new Set(failures.map(describeFailure));
  const ofWork = findWorkShortfalls(candidate, policy);
  const lacksClaim = needsFixedCheck(candidate, policy) && !candidate.fixedChecks?.length;
  const ofFiles = describeViolations(candidate);
  const shortfalls = [...ofWork, ...(lacksClaim ? [NO_CLAIM] : []), ...failed, ...ofFiles];
  if (shortfalls.length > 0) return shortfalls;
  const ofEvidence = findEvidenceShortfall(candidate, policy);
  if (ofEvidence) return [ofEvidence];
  // A hidden check is skipped while anything else falls short, so checks that have not run are reported last.
  const notRun = due.filter((command) => !results.has(command));
  // A result proves the tree that it was run on, and no other.
  const stale = checks.filter((result) => result.tree !== tree);
  return [
    ...notRun.map((command) => `the check \`${command}\` has not run`),
    ...stale.map(({ command }) => `the files changed after the check \`${command}\``),
  ];
}

/** Whether passing checks could make the candidate done, so that they are worth running as a proof. */
export function couldBeDone(candidate: Candidate, policy: StepPolicy): boolean {
  return (
    findWorkShortfalls(candidate, policy).length === 0 && describeViolations(candidate).length === 0
  );
}

/** Whether a candidate has all the proof that is asked of it. */
export function isProven(candidate: Candidate, policy: StepPolicy): boolean {
  const isReviewed =
    !needsReview(candidate, policy) || candidate.review?.answer?.verdict === 'pass';
  if (isTry(policy) && candidate.measurement?.tree !== candidate.tree) return false;
  return isReviewed && !candidate.isCutShort && findShortfalls(candidate, policy).length === 0;
}

/** Whether work was judged and fell short. If attempts are not limited, honest progress is not a rejection. */
export function isRejected(candidate: Candidate, policy: StepPolicy): boolean {
  const { work, review, conflicts } = candidate;
  const wasJudged = work.ending.kind === 'finished' && (!review || review.answer !== undefined);
  const isProgress =
    !isTry(policy) &&
    policy.maxAttempts === undefined &&
    work.claim?.complete === false &&
    work.worked;
  return (
    wasJudged &&
    !isProgress &&
    conflicts.length === 0 &&
    !candidate.isReturned &&
    !isProven(candidate, policy)
  );
}

/**
 * Whether a candidate must be reviewed. Work is in doubt if it raises a concern, or if no check has seen it. A try
 * is in doubt if it raises a concern or changes a test.
 */
export function needsReview(candidate: Candidate, policy: StepPolicy): boolean {
  const { concerns = [], evidence, pending, changedTests = [] } = candidate;
  if (isTry(policy)) return policy.verify || concerns.length + changedTests.length > 0;
  const isUnseen = wantsEvidence(policy) && (evidence ? evidence.doubt !== undefined : !pending);
  return policy.verify || (policy.reviewsDoubts === true && (concerns.length > 0 || isUnseen));
}

/** A try is seen by its measure, and needs no cross runs. */
export function wantsEvidence(policy: StepPolicy): boolean {
  return (policy.evidence ?? 'off') !== 'off' && !isTry(policy);
}

/** Whether each attempt tries one idea to better a number. */
export function isTry({ doneWhen }: StepPolicy): boolean {
  return doneWhen === 'gain';
}

/** A digest of how a claim of completion fails, and the timings that the digest ignores. Empty unless there is such a claim. */
export function digestShortfalls(
  candidate: Candidate,
  policy: StepPolicy,
): Pick<EventOf<'attempt.finished'>, 'failure' | 'durations'> {
  const { work, checks, isReturned } = candidate;
  const shortfalls = findShortfalls(candidate, policy);
  if (
    isReturned ||
    isTry(policy) ||
    !work.claim?.complete ||
    work.ending.kind !== 'finished' ||
    shortfalls.length === 0
  )
    return {};
  const failed = checks.filter(isFailure);
  const outputs = failed.map((it) => it.outputDigest ?? digestFailure(it.output));
  const durations = failed.flatMap((it) => (it.isHidden ? [] : listDurations(it.output)));
  return {
    failure: digestText([...shortfalls, ...outputs].join('\n')),
    durations: durations.length > 0 ? durations : undefined,
  };
}

/** Whether the agent made no claim, and only a check that went from failing to passing can take its place. */
export function needsFixedCheck(candidate: Candidate, policy: StepPolicy): boolean {
  return !candidate.work.claim && mayOmitClaim(candidate, policy) && !policy.verify;
}

export function isFailure({ passed, isAdvisory }: CheckResult): boolean {
  return !passed && !isAdvisory;
}

export function failuresAmong(checked: Checked[] = []): Checked[] {
  return checked.filter(({ result }) => isFailure(result));
}

/** Whether a claim says that all is done, and counts fewer items done than there are. */
export function contradictsItself({ complete, progress }: Claim): boolean {
  return complete && progress !== undefined && progress.completed < (progress.total ?? 0);
}

/** What backs some work. */
interface Backing extends Pick<Candidate, 'concerns'> {
  results: Pick<CheckResult, 'passed'>[];
  verdict?: Pick<Verdict, 'verdict'>;
  evidence?: Evidence;
}

/** What backs a step's work, according to the journal. */
export function backingOf(state: StepState): Backing {
  return { ...state, evidence: currentEvidence(state) };
}

/** Whether a done step is backed by a review, or by checks that see its work and are in no doubt. */
export function isVerified(
  policy: StepPolicy,
  { results, verdict, concerns = [], evidence }: Backing,
): boolean {
  const isSeen = policy.evidence
    ? evidence && !evidence.doubt
    : results.some(({ passed }) => passed);
  return (isSeen === true && concerns.length === 0) || verdict?.verdict === 'pass';
}

/** Why a step counts as done. */
export function describeProof(
  { isCommand, policy }: Pick<Step, 'isCommand' | 'policy'>,
  backing: Backing,
): string {
  const passed = backing.results.filter((result) => result.passed).length;
  if (!isVerified(policy, backing)) {
    if (isCommand) return 'The command succeeded';
    if (passed > 0)
      return `${plural(passed, 'check')} passed. Unverified: ${describeDoubt(backing)}`;
    return policy.doneWhen === 'artifacts'
      ? 'Unverified: no contract, check or review passed'
      : 'The agent claims that it is done. Unverified: no check or review ran';
  }
  const isReviewed = backing.verdict?.verdict === 'pass';
  if (passed === 0) return 'The review passed';
  return `${plural(passed, 'check')}${isReviewed ? ' and the review' : ''} passed`;
}

function describeDoubt({ concerns = [], evidence }: Backing): string {
  if (concerns.some(({ kind }) => kind !== 'mutant-survived'))
    return 'the work may have weakened them, and was not reviewed';
  return `${evidence ? describeEvidence(evidence) : 'no check is known to see the work'}, and there was no review`;
}

function findEvidenceShortfall(
  { evidence, isReturned, measurement }: Candidate,
  policy: StepPolicy,
): string | undefined {
  if (measurement && measurement.comparison?.verdict !== 'gain')
    return describeMeasurement(measurement);
  const survivors = evidence?.mutants.filter(({ killed }) => !killed) ?? [];
  if (policy.evidence === 'require' && evidence?.doubt === 'unseen')
    return 'no check fails without the work';
  return isReturned ? `${plural(survivors.length, 'mutant')} survived` : undefined;
}

export function describeFindings(findings: GateFinding[]): string {
  const places = findings.map(
    ({ path, line, reason }) => `${path}${line ? `:${line}` : ''} ${reason}`,
  );
  return listSome(places, MAX_NAMED);
}

/** Tells the user which flags would give the sandbox what something seems to have lacked. */
export function adviseOnLacking(flags: string[], subject: string): string {
  return `${subject} may need ${flags.every((it) => it.startsWith('--allow-host')) ? 'a host' : 'a secret'} that the sandbox withholds. If you trust it with that, add: ${flags.join(' ')}`;
}

const NO_CLAIM = 'the agent made no claim';

function findWorkShortfalls(candidate: Candidate, policy: StepPolicy): string[] {
  const { problems = [], strandedFiles = [] } = candidate.work;
  const stranded = listSome(strandedFiles, MAX_NAMED);
  return [
    ...(findClaimShortfall(candidate, policy) ?? []),
    ...problems,
    ...(candidate.gateFindings?.length
      ? [`it may not land, since ${describeFindings(candidate.gateFindings)}`]
      : []),
    ...(stranded ? [`a commit cannot hold the changes to ${stranded}, in a submodule`] : []),
  ];
}

function findClaimShortfall(candidate: Candidate, policy: StepPolicy): [string] | undefined {
  const { claim, claimProblem, denials, fileCount } = candidate.work;
  if (isTry(policy)) return candidate.isUnchanged ? ['it changed nothing'] : undefined;
  if (claimProblem) return ['the status file could not be read'];
  if (claim && !claim.complete) return ['the agent says that work remains'];
  if (claim && contradictsItself(claim)) {
    const { completed, total } = claim.progress ?? {};
    return [`the agent claims to be done, but counts ${completed} of ${total} items`];
  }
  if (policy.doneWhen === 'artifacts')
    return denials.length > 0 && fileCount === 0
      ? ['the agent was denied a tool, and changed nothing']
      : undefined;
  return claim || mayOmitClaim(candidate, policy) ? undefined : [NO_CLAIM];
}

/**
 * An agent may omit its claim if it changed files, was denied nothing, and checks or a review can
 * judge the work.
 */
function mayOmitClaim({ work, required }: Candidate, policy: StepPolicy): boolean {
  return (
    policy.doneWhen === 'claim-or-proof' &&
    (required.length > 0 || policy.verify) &&
    !work.claimProblem &&
    work.denials.length === 0 &&
    work.files.some((path) => !policy.bookkeepingFiles.includes(path))
  );
}

function describeFailure({ command, isHidden, ignoredFiles = [] }: CheckResult): string {
  if (isHidden) return 'a held-out check failed';
  const lacking = listSome(ignoredFiles, 3);
  return `the check \`${command}\` failed${lacking && ` in a clean checkout, which lacks the ignored ${lacking}`}`;
}

function describeViolations({ violations, frozenEdits = [] }: Candidate): string[] {
  const changes = [...violations, ...frozenEdits].map(
    ({ name, change }) => `${name} was ${change}`,
  );
  return changes.length > 0 ? [`the protected file ${listSome(changes, MAX_NAMED)}`] : [];
}
