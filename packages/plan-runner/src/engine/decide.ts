import { gainsBySandbox } from '@ci/agent/internal';
import { type Conclusion, type Ending, formatDuration, formatTime, plural } from '@ci/schema';
import type { Decision, Step } from '@ci/schema/internal';
import {
  addRepeat,
  type Costs,
  countedUsd,
  describeEnding,
  describeMeasurement,
  type StepState,
} from '@ci/status/internal';
import type { Candidate } from '../model/attempt.js';
import {
  describeProof,
  digestShortfalls,
  findShortfalls,
  isFailure,
  isProven,
  isTry,
} from '../model/proof.js';
import type { Settings } from '../model/settings.js';
import { costCap, INTERRUPTED } from './caps.js';
import {
  explainMissingCheck,
  explainObstacles,
  explainRepeats,
  explainStall,
  explainStrandedWork,
  type Obstacles,
  withSecretRemedies,
} from './stagnation.js';
import { explainUnmovedChecks } from './unmoved-checks.js';

/** Everything that a decision depends on. The time and the random number are passed in as values. */
export interface Situation {
  step: Pick<Step, 'policy' | 'isCommand'>;
  candidate: Candidate;
  /** The detected checks that fail just as they did before the work, although the task does not ask to mend them. */
  unmoved?: string[];
  /** The streaks count the attempt that has just ended. */
  history: Pick<StepState, 'streaks' | 'missedNotes'>;
  run: Pick<Costs, 'costUsd' | 'chargedUsd' | 'isLowerBound'> & {
    name: string;
    isStopping: boolean;
    /** Whether the agent has worked in this start, for any step. */
    hasAgentWorked: boolean;
  };
  limits: Pick<
    Settings,
    | 'ahead'
    | 'allow'
    | 'checks'
    | 'delayMs'
    | 'maxCostUsd'
    | 'branch'
    | 'maxRepeats'
    | 'sandbox'
    | 'setup'
    | 'maxWaitMs'
    | 'parallel'
    | 'retryDelayMs'
    | 'stagnationThreshold'
    | 'verification'
  >;
  /** Whether a stronger agent takes over the step if there is another attempt. */
  escalates?: boolean;
  now: number;
  /** A random number from 0 up to 1, for jitter. */
  random: number;
}

const MAX_BACKOFF_MS = 5 * 60_000;

/** Keeps a service that is down from being hammered when the retry delay is zero. */
const SHORTEST_WAIT_MS = 100;

/** Together, these retries last longer than a client takes to update itself. */
const MAX_REFUSAL_RETRIES = 3;
const SHORTEST_REFUSAL_PAUSE_MS = 1000;

/** Our clock and the service's may differ a little. */
export const RESET_MARGIN_MS = 2000;

/** Decides what follows an attempt. Pure. */
export function decide(situation: Situation): Decision {
  const { candidate, history, run, limits } = situation;
  const { review } = candidate;
  const { ending, costUsd } = review ?? candidate.work;
  switch (ending.kind) {
    case 'interrupted':
      if (run.isStopping || !history.missedNotes) return stop(INTERRUPTED);
      return {
        kind: 'continue',
        reason: 'the user restarted it with a note',
        until: at(situation.now),
      };
    case 'spend-limit':
      return stop({
        outcome: 'limit',
        reason: `The agent ${describeEnding(ending)}`,
        hint: ending.hint ?? 'Have the limit raised, then run it again.',
      });
    case 'over-budget':
      // In a parallel run, an agent has only a share of what is left, so the run may still have money.
      if (
        (limits.parallel > 1 || limits.ahead) &&
        costUsd &&
        countedUsd(run) < (limits.maxCostUsd ?? 0)
      )
        return {
          kind: 'retry',
          reason: 'it used up its share of the cost cap',
          until: at(situation.now),
        };
      return stop(costCap(run, limits));
    case 'fatal':
      return afterRefusal(ending, situation);
    case 'usage-limit':
    case 'outage':
      return waitOut(ending, situation);
    case 'crash':
    case 'timeout':
    case 'context-overflow':
      return review ? retryReview(ending, situation) : retryAgent(ending, situation);
    case 'finished':
      return review && !review.answer ? retryReview(ending, situation) : judge(situation);
  }
}

function judge(situation: Situation): Decision {
  const { step, candidate, history } = situation;
  const answer = candidate.review?.answer;
  const { missedNotes } = history;
  const isDone = isProven(candidate, step.policy) && !missedNotes?.voidsAttempt;
  if (missedNotes && !isDone && (missedNotes.voidsAttempt || !isTry(step.policy)))
    return goOn('the user has left a note since it began', situation);
  if (isTry(step.policy)) return judgeTry(situation, isDone);
  if (isDone)
    return {
      kind: 'done',
      reason: describeProof(step, { ...candidate, results: candidate.checks, verdict: answer }),
    };

  const reason = findShortfalls(candidate, step.policy).join('; ') || 'the review failed';
  const conclusion = !candidate.isReturned && findReasonToStop(situation, reason);
  return conclusion ? stop(withSecretRemedies(conclusion, candidate)) : goOn(reason, situation);
}

/** A try that is not kept is no reason to stop, unless the next would meet the same obstacle. */
function judgeTry(situation: Situation, isKept: boolean): Decision {
  const { step, candidate, history, limits } = situation;
  const { review, measurement } = candidate;
  if (isKept && measurement) return { kind: 'done', reason: describeMeasurement(measurement) };
  const blocked = findObstacle(situation, isStagnant(history, limits) && history.streaks);
  if (blocked) return stop(withSecretRemedies(blocked, candidate));
  const otherwise =
    review?.answer?.verdict === 'fail'
      ? `the review failed: ${review.answer.summary}`
      : 'its files changed after it was measured';
  return goOn(findShortfalls(candidate, step.policy).join('; ') || otherwise, situation);
}

function isStagnant(
  { streaks }: Situation['history'],
  { stagnationThreshold }: Situation['limits'],
): boolean {
  return stagnationThreshold > 0 && streaks.idle >= stagnationThreshold;
}

/** What only a person can get out of the way. */
function findObstacle(
  { step: { policy }, candidate, unmoved, limits, run }: Situation,
  obstacles: Obstacles | false,
): Conclusion | undefined {
  const { strandedFiles } = candidate.work;
  if (strandedFiles?.length) return explainStrandedWork(strandedFiles);
  if (candidate.stillMissing?.length) return explainMissingCheck(candidate, limits);
  if (unmoved?.length) return explainUnmovedChecks(unmoved, limits);
  const canSandbox =
    !policy.startsClean && policy.agents.work.every(({ type }) => gainsBySandbox(type));
  return obstacles ? explainObstacles(obstacles, { ...limits, canSandbox }, run.name) : undefined;
}

/**
 * Why unproven work gets no further attempt, or undefined if it gets one. The first reason that
 * applies wins.
 */
function findReasonToStop(situation: Situation, shortfall: string): Conclusion | undefined {
  const { candidate, history, limits, escalates } = situation;
  const { policy } = situation.step;
  const { review, checks } = candidate;
  const { failedReviews, idle } = history.streaks;
  const { resumeOnFail, maxAttempts: maxReviews } = limits.verification;
  const isOutOfReviews = !resumeOnFail || (failedReviews >= maxReviews && !escalates);
  if (review?.answer?.verdict === 'fail' && isOutOfReviews) {
    return {
      outcome: 'failed',
      reason: `The work failed ${plural(failedReviews, 'review')}: ${review.answer.summary}`,
      hint: "Run it again, and the next agent gets the reviewer's issues.",
    };
  }
  const isIdle = isStagnant(history, limits);
  // An attempt that starts clean would meet the same obstacle again, and keep nothing that it did meanwhile.
  const blocked = findObstacle(
    situation,
    policy.startsClean ? obstaclesOf(candidate) : isIdle && history.streaks,
  );
  if (blocked) return blocked;

  if (policy.haltsOnFailure && checks.some(isFailure)) {
    const hint = 'Its contract says on_failure: halt. Look into its folder, then run it again.';
    return { outcome: 'failed', reason: `It was halted, since ${shortfall}`, hint };
  }
  const { count = 0, falls = 0 } =
    addRepeat(history.streaks.repeats, digestShortfalls(candidate, policy)) ?? {};
  if (limits.maxRepeats > 0 && count >= limits.maxRepeats && falls === 0 && !escalates)
    return explainRepeats(count, shortfall, limits);
  if (isOutOfAttempts(situation)) {
    const hint =
      'Its work is kept. Run it again for a fresh set of attempts, with a hint from "tell" if you have one.';
    return { outcome: 'failed', reason: describeLast(situation, shortfall), hint };
  }
  return isIdle && !escalates ? explainStall(policy, idle, shortfall) : undefined;
}

function obstaclesOf({ work: { claim, denials, denialCount, fileCount } }: Candidate): Obstacles {
  const blockers = claim?.complete === false ? (claim.blockers ?? []) : [];
  return { blockers, denials: fileCount === 0 ? denials : [], denialCount };
}

function afterRefusal(ending: Extract<Ending, { kind: 'fatal' }>, situation: Situation): Decision {
  const { history, run, limits, now } = situation;
  const { refusals } = history.streaks;
  if (!ending.mayPass || !run.hasAgentWorked || refusals > MAX_REFUSAL_RETRIES)
    return stop({
      outcome: 'error',
      reason: `The agent ${describeEnding(ending)}`,
      hint: ending.hint,
    });
  const pause = backoff(
    Math.max(limits.retryDelayMs, SHORTEST_REFUSAL_PAUSE_MS),
    refusals,
    situation,
  );
  return { kind: 'retry', reason: `the agent ${describeEnding(ending)}`, until: at(now + pause) };
}

function retryAgent(ending: Ending, situation: Situation): Decision {
  const { policy, isCommand } = situation.step;
  const { crashes } = situation.history.streaks;
  const reason =
    isCommand && 'message' in ending
      ? `the command failed: ${ending.message}`
      : `the agent ${describeEnding(ending)}`;
  const isSpent = isOutOfAttempts(situation);
  if (crashes < policy.maxCrashes && !isSpent) return retry(reason, crashes, situation);
  const badEndings =
    crashes === 1
      ? 'An attempt ended badly:'
      : `${crashes} attempts in a row ended badly. In the last,`;
  return stop({
    outcome: 'failed',
    reason: isSpent ? describeLast(situation, reason) : `${badEndings} ${reason}`,
    hint: hintAfterCrash(ending, isCommand),
  });
}

function hintAfterCrash({ kind }: Ending, isCommand = false): string {
  if (isCommand) return 'Correct the command, or what it met. Then run it again.';
  return kind === 'timeout'
    ? 'If the work needs longer, raise --timeout or --idle-timeout.'
    : 'Check the agent with "claude-iterate doctor", then run it again.';
}

function isOutOfAttempts({ step, history }: Situation): boolean {
  return history.streaks.spent >= (step.policy.maxAttempts ?? Number.POSITIVE_INFINITY);
}

function describeLast({ history }: Situation, reason: string): string {
  return `It was not done in ${plural(history.streaks.spent, 'attempt')}. In the last, ${reason}`;
}

function retryReview(ending: Ending, situation: Situation): Decision {
  const tries = situation.history.streaks.unansweredReviews;
  if (tries < situation.step.policy.maxCrashes)
    return retry('the reviewer gave no verdict', tries, situation);
  return stop({
    outcome: 'failed',
    reason: `No verdict in ${plural(tries, 'review')}. The last reviewer ${describeEnding(ending)}`,
    hint: 'The work is kept. Running it again repeats only the checks and the review.',
  });
}

function waitOut(ending: Ending, situation: Situation): Decision {
  const { history, limits, now } = situation;
  const resetsAt = resetTimeOf(ending);
  const since = Date.parse(history.streaks.waitingSince ?? at(now));
  const deadline = Math.min(since, now) + limits.maxWaitMs;
  const reason = `the agent ${describeEnding(ending)}`;

  if (resetsAt > now + limits.maxWaitMs) {
    return stop({
      outcome: 'limit',
      reason: `The usage limit resets at ${formatTime(resetsAt)} ${zoneAt(resetsAt)}, which is beyond the wait cap of ${formatDuration(limits.maxWaitMs)}`,
      hint: 'Come back then, or wait for it with a higher --max-wait.',
      needs: { maxWait: `${Math.ceil((resetsAt - now) / 3_600_000)}h` },
    });
  }
  if (resetsAt > now) return { kind: 'wait', reason, until: at(resetsAt + RESET_MARGIN_MS) };
  if (now >= deadline) {
    return stop({
      outcome: 'limit',
      reason: `Reached the wait cap of ${formatDuration(limits.maxWaitMs)}: ${reason}`,
      hint: 'Run it again once the service is back, or raise --max-wait.',
    });
  }
  const { waits } = history.streaks;
  const askedMs = Date.parse((ending.kind === 'outage' && ending.resetsAt) || '') - now;
  const ownMs = backoff(Math.max(limits.retryDelayMs, SHORTEST_WAIT_MS), waits, situation);
  // A service that says how long to wait is believed, unless it has just been wrong.
  const pause = askedMs > 0 ? Math.max(askedMs, waits > 1 ? ownMs : 0) : ownMs;
  return { kind: 'wait', reason, until: at(Math.min(now + pause, deadline)) };
}

/** When the usage limit resets, or NaN if the ending does not say. */
export function resetTimeOf(ending: Ending): number {
  return Date.parse((ending.kind === 'usage-limit' && ending.resetsAt) || '');
}

function goOn(reason: string, { limits, now }: Situation): Decision {
  return { kind: 'continue', reason, until: at(now + limits.delayMs) };
}

function retry(reason: string, tries: number, situation: Situation): Decision {
  const pause = backoff(situation.limits.retryDelayMs, tries, situation);
  return { kind: 'retry', reason, until: at(situation.now + pause) };
}

/**
 * The delay doubles with each try, up to a cap. Up to a quarter is added at random, so that runs do
 * not retry together.
 */
function backoff(baseMs: number, tries: number, { random }: Situation): number {
  const doubled = baseMs * 2 ** Math.min(Math.max(tries - 1, 0), 20);
  return Math.min(doubled, Math.max(baseMs, MAX_BACKOFF_MS)) * (1 + random / 4);
}

function stop(conclusion: Conclusion): Decision {
  return { kind: 'stop', ...conclusion };
}

function at(instant: number): string {
  return new Date(instant).toISOString();
}

/** The name of the local time zone. A reason may be read in another zone, as in a report. */
function zoneAt(time: number): string {
  const parts = new Intl.DateTimeFormat('en', { timeZoneName: 'short' }).formatToParts(time);
  return parts.find(({ type }) => type === 'timeZoneName')?.value ?? '';
}
