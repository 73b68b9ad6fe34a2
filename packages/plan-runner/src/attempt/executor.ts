import { listSome, type Work } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Candidate, Executor } from '../model/attempt.js';
import { isVisible, recordingChecks } from '../model/check.js';
import { commitMessageOf } from '../model/commit-message.js';
import type { Place } from '../model/place.js';
import {
  couldBeDone,
  findShortfalls,
  isFailure,
  isTry,
  needsFixedCheck,
  needsReview,
} from '../model/proof.js';
import { FileWatch } from '../protection/file-watch.js';
import { writeOriginals } from '../protection/originals.js';
import type { Attempt, Tools } from './attempt.js';
import { checkOldTree, findStillMissing, takeBaseline } from './baseline.js';
import { runChecks } from './checks.js';
import { review } from './review.js';
import { screenWork } from './screen-work.js';
import { StepEvidence } from './step-evidence.js';
import { closeAbandonedWork, doWork } from './work.js';

/** The executor that makes attempts on this machine. */
export function createExecutor(tools: Tools, placeOf: (step: Step) => Place): Executor {
  return { run: (spec, io) => runAttempt({ spec, io, place: placeOf(spec.step), tools }) };
}

async function runAttempt(given: Attempt): Promise<Candidate | undefined> {
  const watch = new FileWatch(given.place.protectedFolder, given.spec.protection);
  const attempt = given.spec.takesBaseline ? await takeBaseline(given, watch) : given;
  if (!attempt) return undefined;
  if (attempt.spec.checksOldTree) await checkOldTree(attempt, watch);
  const work = await obtainWork(attempt, watch);
  // Work that had finished before its runner failed is proven once what has landed since is merged in.
  if (!work || (attempt.spec.resume?.stage === 'agent' && work.ending.kind === 'finished'))
    return undefined;
  const evidence = new StepEvidence(attempt, work);
  let candidate: Candidate | undefined;
  try {
    candidate = await prove({ ...attempt, watch, evidence }, work);
    return candidate;
  } finally {
    // A lab closes by itself once its trials are over.
    if (!candidate?.pending) await evidence.close();
  }
}

/** An attempt whose agent has ended. */
interface Proving extends Attempt {
  watch: FileWatch;
  evidence: StepEvidence;
}

/**
 * Runs the gate, the search for conflicts, the checks, the cross runs or the measure, and the review. Each
 * stage counts only if the work can still be done after the stages before it.
 */
async function prove(attempt: Proving, work: Work): Promise<Candidate> {
  const { spec, io, place, watch, evidence } = attempt;
  const { policy } = spec.step;
  const hasFinished = work.ending.kind === 'finished';
  const screened: Candidate = {
    attempt: spec.attempt,
    tree: place.tree,
    work,
    required: spec.checks.map(({ command }) => command),
    checks: [],
    isUnchanged: (isTry(policy) && (await evidence.isUnchanged())) || undefined,
    violations: watch.violations,
    gateFindings: await screenWork(attempt, work),
    conflicts: hasFinished ? await findConflicts(attempt, work) : [],
  };
  const isWhole = hasFinished && screened.conflicts.length === 0;
  if (isWhole && work.claim && couldBeDone(screened, policy)) io.onClaim?.();
  if (io.isProofMoot?.()) return { ...screened, isCutShort: true };
  const unproven: Candidate = {
    ...screened,
    concerns: await evidence.raiseConcerns(),
    frozenEdits:
      hasFinished && (spec.settings.freezesFailingTests || spec.step.measure)
        ? await evidence.findFrozenEdits()
        : [],
  };
  // No later agent builds on a try that cannot be kept, so nobody needs its checks.
  if (!isWhole || (isTry(policy) && !couldBeDone(unproven, policy))) return unproven;
  const unchecked = await leaveChecks(attempt, unproven);
  if (unchecked) return unchecked;
  if (io.isProofMoot?.()) return { ...unproven, isCutShort: true };

  // Mutants wait for the checks. So do the cross runs, unless checks may run side by side.
  const { checkJobs, mutants } = spec.settings;
  const hasRoom = 'prove' in place && checkJobs > 1 && mutants === 0;
  if (hasRoom && evidence.isWanted && couldBeDone(unproven, policy))
    void evidence.gather(unproven.required);
  const checked = await compareWithBase(attempt, await check(attempt, unproven));
  if (findShortfalls(checked, policy).length > 0)
    return { ...checked, stillMissing: findStillMissing(attempt, checked) };
  const judged = await (isTry(policy) ? addMeasurement : addEvidence)(attempt, checked);
  const hasEnded = judged.isCutShort || findShortfalls(judged, policy).length > 0;
  return hasEnded || !needsReview(judged, policy) ? judged : reviewAndCheckAgain(attempt, judged);
}

/** Returns the candidate for the landing queue to check, if its checks are all that it still needs. */
async function leaveChecks(
  { spec, evidence }: Proving,
  given: Candidate,
): Promise<Candidate | undefined> {
  const { policy } = spec.step;
  const hasConcerns = policy.reviewsDoubts && given.concerns?.length;
  if (
    !spec.mayLeaveChecks ||
    !given.work.claim ||
    hasConcerns ||
    spec.checks.length === 0 ||
    !couldBeDone(given, policy)
  )
    return undefined;
  const unchecked = { ...given, isUnchecked: true };
  if (!evidence.isWanted) return unchecked;
  // Work in doubt would leave the queue again, and take with it whatever stood behind it.
  const mayGoAhead = spec.mayLeaveEvidence && (await evidence.onlyAddsTests());
  // The queue checks a merge, on which another step's check may pass thanks to that step alone.
  const pending = evidence
    .gather(spec.soleChecks)
    .then((found) =>
      found && !found.doubt && found.concerns.length === 0
        ? evidence.record(unchecked, found)
        : undefined,
    );
  pending.catch(() => undefined);
  return mayGoAhead ? { ...unchecked, pending } : pending;
}

async function addEvidence({ evidence }: Proving, candidate: Candidate): Promise<Candidate> {
  if (!evidence.isWanted || candidate.isCutShort) return candidate;
  const found = await evidence.gather(candidate.required, candidate.checks);
  return found ? evidence.record(candidate, found) : { ...candidate, isCutShort: true };
}

async function addMeasurement(
  { spec, io, evidence }: Proving,
  given: Candidate,
): Promise<Candidate> {
  const measurement = given.isCutShort ? undefined : await io.measure?.(given.tree);
  if (!measurement) return { ...given, isCutShort: true };
  const changedTests = await evidence.listChangedTests();
  const candidate = { ...given, measurement, changedTests };
  // A better number alone does not show that the code still works.
  if (measurement.comparison?.verdict !== 'gain' || spec.checks.length === 0) return candidate;
  return evidence.record(candidate, {
    seenBy: [spec.step.measure?.command ?? ''],
    isMeasured: true,
    hasChangedTests: changedTests.length > 0,
    mutants: [],
    concerns: [],
  });
}

async function obtainWork(attempt: Attempt, watch: FileWatch): Promise<Work | undefined> {
  const { spec, io, place } = attempt;
  if (spec.resume?.stage === 'agent') return closeAbandonedWork(attempt, spec.resume);
  await watch.noteUsersFiles();
  if (spec.resume) {
    await place.snapshot(`Before the checks of ${spec.step.id}`);
    return spec.resume.work;
  }
  const { frozenEdits = [] } = spec.past;
  const { base: checkpoint } = spec.old;
  if (place.protectedFolder && checkpoint)
    await writeOriginals(frozenEdits, place.protectedFolder, { checkpoint });
  const work = await doWork(attempt);
  if (work) await io.onInspection(await watch.inspect());
  return work;
}

async function findConflicts({ spec, io, place }: Attempt, work: Work): Promise<string[]> {
  const earlier = [...(spec.merge?.conflicts ?? []), ...(work.conflicts ?? [])];
  if (earlier.length === 0 || !place.findConflicts) return [];
  const step = spec.step.id;
  // The agent may have moved the conflict markers to another file.
  const suspects = new Set([...earlier, ...(spec.past.touched ?? []), ...work.files]);
  const conflicts = await place.findConflicts([...suspects]);
  io.emit({ type: 'conflicts.checked', step, conflicts });
  const untouched = earlier.filter((path) => !work.files.includes(path));
  if (conflicts.length === 0 && untouched.length > 0) {
    const message = `The agent left ${listSome(untouched, 5)} as git's merge had it. Look at that before you merge.`;
    io.emit({ type: 'warning', step, message });
  }
  return conflicts;
}

/**
 * Work that cannot be done yet is checked once, to tell the next agent what fails. Work that could
 * be done is checked as it would be delivered.
 */
async function check(attempt: Proving, given: Candidate): Promise<Candidate> {
  const { spec, io, place, tools, watch } = attempt;
  const { policy } = spec.step;
  const { resume, checks } = spec;
  const earlier = resume?.stage === 'proof' && resume.review?.tree === place.tree && resume.checks;
  if (earlier && earlier.length > 0) {
    // The journal has each command with its secrets masked.
    const unmasked = new Map(given.required.map((command) => [tools.clean(command), command]));
    const results = earlier.map((it) => ({
      ...it,
      command: unmasked.get(it.command) ?? it.command,
      tree: place.tree,
    }));
    return { ...given, checks: results };
  }
  if (checks.length === 0 && !(spec.settings.commit.hooks && 'prove' in place)) return given;

  const isProof = couldBeDone(given, policy);

  const request = isProof
    ? {
        checks,
        commitMessage: tools.clean(commitMessageOf(spec.step, given, spec.settings.commit)),
      }
    : { checks: checks.filter(isVisible) };
  const results = await runChecks(attempt, request, { watch, listener: recordingChecks(io.emit) });

  const { tree } = place;
  const { violations } = watch;
  // A commit hook that refuses is one more check that has failed.
  const required = [...new Set([...given.required, ...(results ?? []).map((it) => it.command)])];
  const candidate = {
    ...given,
    tree,
    violations,
    required,
    checks: results ?? [],
    isCutShort: !results,
  };
  const problem = results && 'check' in place && place.findProblemAfterChecks?.();
  if (problem) return withProblem(attempt, candidate, problem);
  // What looked like a violation may have turned out to be a check's own output.
  const isClearedNow = !isProof && couldBeDone(candidate, policy) && !results?.some(isFailure);
  return isClearedNow && results ? check(attempt, candidate) : candidate;
}

function withProblem({ spec, io }: Attempt, candidate: Candidate, problem: string): Candidate {
  const { work } = candidate;
  io.emit({ type: 'attempt.faulted', step: spec.step.id, problem, isBlameless: false });
  return { ...candidate, work: { ...work, problems: [...(work.problems ?? []), problem] } };
}

/** If the agent made no claim, passing checks prove nothing unless one of them failed before the work. */
async function compareWithBase(
  { spec, io, evidence }: Proving,
  candidate: Candidate,
): Promise<Candidate> {
  const { step } = spec;
  const isAllThatIsLacking =
    needsFixedCheck(candidate, step.policy) &&
    findShortfalls({ ...candidate, fixedChecks: candidate.required }, step.policy).length === 0;
  if (!isAllThatIsLacking) return candidate;
  const fixed = await evidence.findFixedChecks(candidate);
  if (!fixed) return { ...candidate, isCutShort: true };
  io.emit({ type: 'checks.compared', step: step.id, attempt: spec.attempt, fixed });
  return { ...candidate, fixedChecks: fixed };
}

async function reviewAndCheckAgain(attempt: Proving, candidate: Candidate): Promise<Candidate> {
  const { spec, io, place, tools, watch } = attempt;
  const earlier = spec.resume?.stage === 'proof' ? spec.resume.review : undefined;
  if (earlier?.answer && earlier.tree === candidate.tree) return { ...candidate, review: earlier };
  const reviewer = await io.chooseReviewer();
  if (!reviewer) return { ...candidate, isCutShort: true };

  const reviewed = { ...candidate, review: await review(attempt, candidate, reviewer) };
  if (!tools.agentOf(reviewer).abilities.isReviewReadOnly && !place.revertTo) {
    // A step folder has no checkpoint to go back to, so the step starts again in a clean folder.
    await place.snapshot(`After the review of ${spec.step.id}`);
    if (place.tree !== candidate.tree)
      return withProblem(attempt, candidate, 'its reviewer changed what it hands on');
  }
  if (reviewed.review.answer?.verdict !== 'pass') return reviewed;
  // A reviewer should change nothing, but a hook, another program or the user may have changed files meanwhile.
  await place.snapshot(`After the review of ${spec.step.id}`);
  await io.onInspection(await watch.inspect());
  const now = { ...reviewed, tree: place.tree, violations: watch.violations };
  if (now.tree === candidate.tree) return now;
  const gateFindings = await screenWork(attempt, candidate.work);
  return check({ ...attempt, spec: { ...spec, resume: undefined } }, { ...now, gateFindings });
}
