import { isDeepStrictEqual } from 'node:util';
import { type Concern, listSome, type Work } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { findConcerns } from '../concerns/find-concerns.js';
import type { Candidate, Executor } from '../model/attempt.js';
import { isVisible, recordingChecks, visibleCommands } from '../model/check.js';
import { commitMessageOf } from '../model/commit-message.js';
import type { Place } from '../model/place.js';
import {
  couldBeDone,
  findShortfalls,
  isFailure,
  isUntested,
  needsFixedCheck,
  needsReview,
} from '../model/proof.js';
import { FileWatch } from '../protection/file-watch.js';
import type { Attempt, Tools } from './attempt.js';
import { findStillMissing, takeBaseline } from './baseline.js';
import { runChecks } from './checks.js';
import { review } from './review.js';
import { closeAbandonedWork, doWork } from './work.js';

/** The executor that makes attempts on this machine. */
export function createExecutor(tools: Tools, placeOf: (step: Step) => Place): Executor {
  return { run: (spec, io) => runAttempt({ spec, io, place: placeOf(spec.step), tools }) };
}

/**
 * Runs the agent, the search for conflicts, the checks and the review. Each stage runs only if the
 * work can still be done after the stages before it.
 */
async function runAttempt(given: Attempt): Promise<Candidate | undefined> {
  const watch = new FileWatch(given.place.protectedFolder, given.spec.protection);
  const attempt = given.spec.takesBaseline ? await takeBaseline(given, watch) : given;
  if (!attempt) return undefined;
  const { spec, place } = attempt;
  const work = await obtainWork(attempt, watch);
  if (!work) return undefined;
  const unproven: Candidate = {
    attempt: spec.attempt,
    tree: place.tree,
    work,
    required: spec.checks.map(({ command }) => command),
    checks: [],
    concerns: await raiseConcerns(attempt, work),
    isUntested: isUntested(spec.step.policy, spec.past, work),
    violations: watch.violations,
    conflicts: [],
  };
  if (work.ending.kind !== 'finished') return unproven;
  const conflicts = await findConflicts(attempt, work);
  if (conflicts.length > 0) return { ...unproven, conflicts };

  const checked = await compareWithBase(attempt, await check(attempt, watch, unproven));
  const { policy } = spec.step;
  if (findShortfalls(checked, policy).length > 0)
    return { ...checked, stillMissing: findStillMissing(attempt, checked) };
  if (!needsReview(checked, policy) || checked.isCutShort) return checked;
  return reviewAndCheckAgain(attempt, watch, checked);
}

async function obtainWork(attempt: Attempt, watch: FileWatch): Promise<Work | undefined> {
  const { spec, io, place } = attempt;
  if (spec.resume?.stage === 'agent') return closeAbandonedWork(attempt, spec.resume);
  await watch.noteUsersFiles();
  if (spec.resume) {
    await place.snapshot(`Before the checks of ${spec.step.id}`);
    return spec.resume.work;
  }
  const work = await doWork(attempt);
  if (work) await io.onInspection(await watch.inspect());
  return work;
}

async function raiseConcerns({ spec, io, place }: Attempt, work: Work): Promise<Concern[]> {
  if (spec.step.isCommand) return [];
  // A hidden check is left out, since a concern names the files that a check runs.
  const concerns = await findConcerns(
    await place.readVersions(spec, work),
    visibleCommands(spec.checks),
  );
  if (!isDeepStrictEqual(concerns, spec.past.concerns ?? []))
    io.emit({ type: 'concerns.found', step: spec.step.id, concerns });
  return concerns;
}

async function findConflicts({ spec, io, place }: Attempt, work: Work): Promise<string[]> {
  const earlier = spec.merge?.conflicts ?? [];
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
async function check(attempt: Attempt, watch: FileWatch, given: Candidate): Promise<Candidate> {
  const { spec, io, place, tools } = attempt;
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
  const mayLeave = spec.mayLeaveChecks && given.work.claim && !needsReview(given, policy);
  if (isProof && mayLeave) return { ...given, isUnchecked: true };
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
  return isClearedNow && results ? check(attempt, watch, candidate) : candidate;
}

function withProblem({ spec, io }: Attempt, candidate: Candidate, problem: string): Candidate {
  const { work } = candidate;
  io.emit({ type: 'attempt.faulted', step: spec.step.id, problem, isBlameless: false });
  return { ...candidate, work: { ...work, problems: [...(work.problems ?? []), problem] } };
}

/** If the agent made no claim, passing checks prove nothing unless one of them failed before the work. */
async function compareWithBase(attempt: Attempt, candidate: Candidate): Promise<Candidate> {
  const { spec, io, place } = attempt;
  const { step, checks } = spec;
  const isAllThatIsLacking =
    needsFixedCheck(candidate, step.policy) &&
    findShortfalls({ ...candidate, fixedChecks: candidate.required }, step.policy).length === 0;
  if (!isAllThatIsLacking) return candidate;
  const fixed = (await place.findFailingAt?.(spec.base, checks, io.signal)) ?? [];
  if (io.signal.aborted) return { ...candidate, isCutShort: true };
  io.emit({ type: 'checks.compared', step: step.id, attempt: spec.attempt, fixed });
  return { ...candidate, fixedChecks: fixed };
}

async function reviewAndCheckAgain(
  attempt: Attempt,
  watch: FileWatch,
  candidate: Candidate,
): Promise<Candidate> {
  const { spec, io, place, tools } = attempt;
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
  return check({ ...attempt, spec: { ...spec, resume: undefined } }, watch, now);
}
