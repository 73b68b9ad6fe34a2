import { FAILURES, type FailureKind, NO_RESET_HINT } from '@ci/agent/internal';
import { formatDuration, formatTime, plural } from '@ci/schema';
import { type Cause, hasAny } from '../detect/conditions.js';
import { finishTasks } from './finish-tasks.js';
import { promptFor } from './prompts.js';
import { type Action, backoffMs, type Deed, deedsOf, type Situation } from './situation.js';

/** A reset time is given to the minute, so the real reset may come up to a minute later. */
const RESET_MARGIN_MS = 60_000;
/** The client normally carries on about a minute after a reset. After this long, it counts as stuck. */
const OVERDUE_MS = 300_000;
const CRASH_MEMORY_MS = 3_600_000;

/** The client has given up on a request. An outage is waited out; anything else gets a few tries. */
export function afterError(situation: Situation, cause: FailureKind): Action | undefined {
  const { detection, settings, now } = situation;
  const reason = detection.conditions[cause] || 'The request failed';
  const { hint } = FAILURES[cause];
  if (hint) return { kind: 'finish', outcome: 'error', reason, hint };

  const tries = retriesFor(situation, cause);
  const isPersistent = tries.length >= settings.retry_attempts;
  if (cause !== 'outage' && isPersistent)
    return {
      kind: 'finish',
      outcome: 'failed',
      reason: `After ${plural(tries.length + 1, 'request')}: ${reason}`,
    };
  if (now - (tries[0]?.at ?? now) > settings.max_wait * 1000)
    return waitedTooLong(situation, reason);
  if (situation.safeMs >= backoffMs(tries.length + 1, settings)) return retry(situation, cause);
  if (tries.length !== settings.retry_attempts) return undefined;
  const most = formatDuration(settings.max_wait * 1000);
  return {
    kind: 'alert',
    message: `The outage goes on, and is waited out for up to ${most}: ${reason}`,
  };
}

/** Decides what to do about a usage limit that the client is not waiting out by itself. */
export function afterLimit(situation: Situation): Action | undefined {
  const { detection, limit, settings, now, safeMs } = situation;
  const reason = detection.conditions.limit ?? '';
  if (limit && !limit.resets)
    return {
      kind: 'finish',
      outcome: 'limit',
      reason,
      hint: NO_RESET_HINT,
    };

  const tries = retriesFor(situation, 'limit');
  const since = tries[0]?.at ?? limit?.since ?? now;
  const until = limit?.resetsAt === undefined ? now : limit.resetsAt + RESET_MARGIN_MS;
  if (Math.max(until, now) - since > settings.max_wait * 1000)
    return waitedTooLong(situation, reason);
  if (now < until)
    return { kind: 'wait', message: `Waiting until ${formatTime(until)}: ${reason}` };
  const isGuess = tries.length > 0 || limit?.resetsAt === undefined;
  return isGuess && safeMs < OVERDUE_MS ? undefined : retry(situation, 'limit');
}

/** The client is waiting for a limit, or asking about it. It is left alone until well past the reset. */
export function duringLimit(
  situation: Situation,
  cause: 'limit-wait' | 'limit-menu',
): Action | undefined {
  const { detection, limit, settings, now, heldMs } = situation;
  const { resetsAt, since = now } = limit ?? {};
  const reason = detection.conditions.limit ?? detection.detail;
  if (resetsAt !== undefined && Math.min(now - resetsAt, heldMs) > OVERDUE_MS)
    return restartOrAlert(
      situation,
      cause,
      'The limit has reset, and Claude Code has not carried on',
    );
  if (cause === 'limit-menu')
    return {
      kind: 'alert',
      message: `Claude Code asks what to do about a limit, and only you may answer: ${reason}`,
    };
  if ((resetsAt ?? now) - since > settings.max_wait * 1000) return waitedTooLong(situation, reason);
  return { kind: 'wait', message: `Claude Code waits for the limit by itself: ${reason}` };
}

export function afterExit(situation: Situation): Action | undefined {
  const { detection, exit, tasks, terminal, heldMs, settings } = situation;
  const how = `Claude Code ${detection.conditions.exit}`;
  if (exit?.isMeant) {
    return tasks?.standing === 'done'
      ? finishTasks(tasks, `All tasks in ${tasks.file} are ticked, and ${how}`)
      : { kind: 'finish', outcome: 'interrupted', reason: how };
  }
  // A conversation that never had a turn cannot be resumed.
  const isLost = hasAny(detection.conditions, 'no-conversation') && exit?.hadStarted;
  if (!terminal.canRestart || !exit?.hadStarted) {
    const hint = 'Run claude by itself, with the same arguments, to see why.';
    return {
      kind: 'finish',
      outcome: 'error',
      reason: [how, exit?.lastLines].filter(Boolean).join(': '),
      hint,
    };
  }
  if (heldMs < backoffMs(restarts(situation).length, settings)) return undefined;
  const hasWork = exit?.wasBusy || (tasks?.standing === 'open' && !terminal.isAttended);
  const prompt = hasWork ? promptFor(isLost ? 'brief' : 'restart', situation) : undefined;
  return restart(situation, how, { kind: 'restart', prompt, isFresh: isLost, because: 'exit' });
}

/**
 * Restarts a stuck client. If a person is at the terminal, or it cannot restart, raises an alert
 * instead.
 */
export function restartOrAlert(situation: Situation, because: Cause, trouble: string): Action {
  const { isAttended, canRestart } = situation.terminal;
  if (isAttended || !canRestart)
    return { kind: 'alert', message: `${trouble}. Look at its terminal.` };
  return restart(situation, trouble, {
    kind: 'restart',
    prompt: promptFor('restart', situation),
    because,
  });
}

function restart(situation: Situation, trouble: string, action: Action): Action {
  const { length } = restarts(situation);
  if (length < situation.settings.retry_attempts) return action;
  return {
    kind: 'finish',
    outcome: 'failed',
    reason: `${trouble}, after ${plural(length, 'restart')} without progress`,
  };
}

function restarts(situation: Situation): Deed[] {
  return deedsOf(situation, 'restart').filter(({ at }) => situation.now - at < CRASH_MEMORY_MS);
}

function retriesFor(situation: Situation, cause: Cause): Deed[] {
  return deedsOf(situation, 'retry').filter(({ because }) => because === cause);
}

function retry(situation: Situation, because: Cause): Action {
  return { kind: 'type', purpose: 'retry', text: promptFor('retry', situation) ?? '', because };
}

function waitedTooLong({ settings }: Situation, reason: string): Action {
  return {
    kind: 'finish',
    outcome: 'limit',
    reason: `The wait would pass the cap of ${formatDuration(settings.max_wait * 1000)}: ${reason}`,
    hint: 'Run the same command later, or raise max_wait.',
  };
}
