import {
  type Conclusion,
  type Decision,
  type Ending,
  formatDuration,
  formatTime,
  plural,
} from '@ci/schema/internal';
import { describeEnding, type RunState, type StepState } from '@ci/status/internal';
import { costCap, INTERRUPTED } from './caps.js';
import type { Settings } from './job.js';
import { describeProof, findShortfalls, isFailure, isProven, type Surroundings } from './proof.js';
import { explainStagnation } from './stagnation.js';

/** All that a decision rests on. The clock and the dice come in as values. */
export interface Situation {
  run: Surroundings & Pick<RunState, 'costUsd'>;
  /** With the attempt that has just ended folded in. */
  step: StepState;
  settings: Settings;
  /** Whether the run as a whole has been told to stop. */
  isStopping: boolean;
  now: number;
  /** From 0 up to 1. */
  random: number;
}

const LONGEST_BACKOFF_MS = 5 * 60_000;

/** Keeps a service that is down from being hammered when the retry delay is zero. */
const SHORTEST_WAIT_MS = 100;

/** Our clock and the service's may differ a little. */
const RESET_MARGIN_MS = 2000;

/** What follows an attempt. Pure. */
export function decide(situation: Situation): Decision {
  const { run, step, settings } = situation;
  const call = step.review ?? step.report;
  const ending = call?.ending ?? { kind: 'interrupted' };
  switch (ending.kind) {
    case 'interrupted':
      if (situation.isStopping || !step.hasUnreadNote) return stop(INTERRUPTED);
      return {
        kind: 'continue',
        reason: 'the user restarted it with a note',
        until: at(situation.now),
      };
    case 'spend-limit':
      return stop({
        outcome: 'limit',
        reason: `The agent ${describeEnding(ending)}`,
        hint: 'Have the limit raised, then run it again.',
      });
    case 'over-budget':
      // Side by side, an agent has only a share of what is left.
      if (settings.parallel > 1 && call?.costUsd && run.costUsd < (settings.maxCostUsd ?? 0))
        return {
          kind: 'retry',
          reason: 'it used up its share of the cost cap',
          until: at(situation.now),
        };
      return stop(costCap(run.costUsd, settings));
    case 'fatal':
      return stop({
        outcome: 'error',
        reason: `The agent ${describeEnding(ending)}`,
        hint: ending.hint,
      });
    case 'usage-limit':
    case 'outage':
      return waitOut(ending, situation);
    case 'crash':
    case 'timeout':
    case 'context-overflow':
      return step.review ? retryReview(ending, situation) : retryAgent(ending, situation);
    case 'finished':
      return step.review && !step.review.answer ? retryReview(ending, situation) : judge(situation);
  }
}

function judge({ run, step, settings, now }: Situation): Decision {
  if (step.status === 'completed' || (!settings.isSandboxed && isProven(run, step, settings)))
    return { kind: 'done', reason: describeProof(step) };

  const answer = step.review?.answer;
  const { failedReviews, idle } = step.streaks;
  const { resumeOnFail, maxAttempts } = settings.verification;
  if (
    answer?.verdict === 'fail' &&
    !step.hasUnreadNote &&
    (!resumeOnFail || failedReviews >= maxAttempts)
  ) {
    return stop({
      outcome: 'failed',
      reason: `The work failed ${plural(failedReviews, 'review')}: ${answer.summary}`,
      hint: "Run it again, and the next agent gets the reviewer's issues.",
    });
  }

  const reason = findShortfalls(run, step).join('; ') || 'the review failed';
  if (settings.haltsOnFailure && !step.hasUnreadNote && step.results.some(isFailure)) {
    const hint = 'Its contract says on_failure: halt. Look into its folder, then run it again.';
    return stop({ outcome: 'failed', reason: `It was halted, since ${reason}`, hint });
  }
  const stagnant = settings.stagnationThreshold > 0 && idle >= settings.stagnationThreshold;
  const stagnation = stagnant ? explainStagnation(step, reason, settings.allow) : undefined;
  if (stagnation?.outcome === 'blocked') return stop(stagnation);
  if (isOutOfAttempts(step, settings)) {
    const hint =
      'Its work is kept. Run it again for a fresh set of attempts, with a hint from "tell" if you have one.';
    return stop({ outcome: 'failed', reason: lastOf(step, reason), hint });
  }
  if (stagnation) return stop(stagnation);
  return { kind: 'continue', reason, until: at(now + settings.delayMs) };
}

function retryAgent(ending: Ending, situation: Situation): Decision {
  const { step, settings } = situation;
  const { crashes } = step.streaks;
  const reason =
    step.isCommand && 'message' in ending
      ? `the command failed: ${ending.message}`
      : `the agent ${describeEnding(ending)}`;
  if (crashes < settings.maxAttempts && !isOutOfAttempts(step, settings))
    return retry(reason, crashes, situation);
  return stop({
    outcome: 'failed',
    reason: step.label
      ? lastOf(step, reason)
      : `${plural(crashes, 'attempt')} in a row ended badly. In the last, ${reason}`,
    hint: hintAfterCrash(ending, step),
  });
}

function hintAfterCrash({ kind }: Ending, { isCommand }: StepState): string {
  if (isCommand) return 'Correct the command, or what it met. Then run it again.';
  return kind === 'timeout'
    ? 'If the work needs longer, raise --timeout or --idle-timeout.'
    : 'Check the agent with "claude-iterate doctor", then run it again.';
}

/** A goal has its iterations instead. */
function isOutOfAttempts({ label, streaks }: StepState, { maxAttempts }: Settings): boolean {
  return label !== undefined && streaks.spent >= maxAttempts;
}

function lastOf({ streaks }: StepState, reason: string): string {
  return `It was not done in ${plural(streaks.spent, 'attempt')}. In the last, ${reason}`;
}

function retryReview(ending: Ending, situation: Situation): Decision {
  const tries = situation.step.streaks.unansweredReviews;
  if (tries < situation.settings.maxAttempts)
    return retry('the reviewer gave no verdict', tries, situation);
  return stop({
    outcome: 'failed',
    reason: `No verdict in ${plural(tries, 'review')}. The last reviewer ${describeEnding(ending)}`,
    hint: 'The work is kept. Running it again repeats only the checks and the review.',
  });
}

function waitOut(ending: Ending, situation: Situation): Decision {
  const { step, settings, now } = situation;
  const resetsAt = Date.parse((ending.kind === 'usage-limit' && ending.resetsAt) || '');
  const since = Date.parse(step.streaks.waitingSince ?? at(now));
  const deadline = Math.min(since, now) + settings.maxWaitMs;
  const reason = `the agent ${describeEnding(ending)}`;

  if (resetsAt > now + settings.maxWaitMs) {
    return stop({
      outcome: 'limit',
      reason: `The usage limit resets at ${formatTime(resetsAt)}, which is beyond the wait cap of ${formatDuration(settings.maxWaitMs)}`,
      hint: 'Come back then, or wait for it with a higher --max-wait.',
      needs: { maxWait: `${Math.ceil((resetsAt - now) / 3_600_000)}h` },
    });
  }
  if (resetsAt > now) return { kind: 'wait', reason, until: at(resetsAt + RESET_MARGIN_MS) };
  if (now >= deadline) {
    return stop({
      outcome: 'limit',
      reason: `Reached the wait cap of ${formatDuration(settings.maxWaitMs)}: ${reason}`,
      hint: 'Run it again once the service is back, or raise --max-wait.',
    });
  }
  const pause = backoff(
    Math.max(settings.retryDelayMs, SHORTEST_WAIT_MS),
    step.streaks.waits,
    situation,
  );
  return { kind: 'wait', reason, until: at(Math.min(now + pause, deadline)) };
}

function retry(reason: string, tries: number, situation: Situation): Decision {
  const pause = backoff(situation.settings.retryDelayMs, tries, situation);
  return { kind: 'retry', reason, until: at(situation.now + pause) };
}

/** Doubles with each try, up to a cap, with up to a quarter more so that runs do not march in step. */
function backoff(baseMs: number, tries: number, { random }: Situation): number {
  const doubled = baseMs * 2 ** Math.min(Math.max(tries - 1, 0), 20);
  return Math.min(doubled, Math.max(baseMs, LONGEST_BACKOFF_MS)) * (1 + random / 4);
}

function stop(conclusion: Conclusion): Decision {
  return { kind: 'stop', ...conclusion };
}

function at(instant: number): string {
  return new Date(instant).toISOString();
}
