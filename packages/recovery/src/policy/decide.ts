import { formatDuration, plural } from '@ci/schema';
import { ERROR_CAUSES, hasAny } from '../detect/conditions.js';
import { needsContextRecovery, recoverContext } from './context.js';
import { afterError, afterExit, afterLimit, duringLimit, restartOrAlert } from './faults.js';
import { finishTasks } from './finish-tasks.js';
import { promptFor } from './prompts.js';
import { type Action, deedsOf, type Situation } from './situation.js';

/**
 * A prompt must stay empty this long before it counts, since the client also shows an empty prompt
 * between steps.
 */
export const SETTLE_MS = 1000;

/** The built-in policy. Pure. */
export function decide(situation: Situation): Action | undefined {
  const { conditions, safeToType } = situation.detection;
  if (hasAny(conditions, 'exit')) return afterExit(situation);
  if (hasAny(conditions, 'keys')) return undefined;
  if (!safeToType) return whileUnsafe(situation);
  if (situation.safeMs < SETTLE_MS) return undefined;
  const { isUnresponsive, terminal } = situation;
  if (isUnresponsive && terminal.canRestart)
    return restartOrAlert(situation, 'hung', 'Claude Code does not respond to typing');

  if (hasAny(conditions, 'limit')) return afterLimit(situation);
  const error = ERROR_CAUSES.find((cause) => hasAny(conditions, cause));
  if (error) return afterError(situation, error);
  return needsContextRecovery(situation) ? recoverContext(situation) : atPrompt(situation);
}

function whileUnsafe(situation: Situation): Action | undefined {
  const { detection, heldMs, settings, terminal } = situation;
  const { conditions } = detection;
  const hasHeld = (seconds: number): boolean => heldMs >= seconds * 1000;
  const hang = formatDuration(settings.hang_timeout * 1000);

  if (hasAny(conditions, 'hung'))
    return restartOrAlert(
      situation,
      'hung',
      `Claude Code has shown nothing new for ${hang}, with no tool running`,
    );
  if (hasAny(conditions, 'turn') || !hasHeld(settings.input_timeout)) return undefined;
  if (hasAny(conditions, 'limit-menu')) return duringLimit(situation, 'limit-menu');
  if (hasAny(conditions, 'limit-wait')) return duringLimit(situation, 'limit-wait');
  if (hasAny(conditions, 'dialog'))
    return {
      kind: 'alert',
      message: `Claude Code is waiting for your answer: ${conditions.dialog}`,
    };
  if (!hasHeld(settings.idle_timeout)) return undefined;

  if (hasAny(conditions, 'unknown-screen'))
    return {
      kind: 'alert',
      message: `The screen is not one that is known, so nothing is typed: ${conditions['unknown-screen']}`,
    };
  if (hasAny(conditions, 'gone') && !terminal.isAttended)
    return { kind: 'finish', outcome: 'interrupted', reason: 'Claude Code has left the terminal' };
  if (hasAny(conditions, 'draft', 'overlay') && hasHeld(settings.hang_timeout))
    return restartOrAlert(
      situation,
      detection.cause,
      `Unsent text or an open view has been in the way for ${hang}`,
    );
  if (hasAny(conditions, 'draft') && hasAny(conditions, 'context-limit', 'limit', ...ERROR_CAUSES))
    return {
      kind: 'alert',
      message: 'Claude Code has stopped, and unsent text in its prompt holds up recovery.',
    };
  return undefined;
}

/** Decides at an empty prompt with nothing wrong, where only the task list can call for an action. */
function atPrompt(situation: Situation): Action | undefined {
  const { detection, tasks, settings, safeMs, tasksHeldMs, stillMs } = situation;
  if (!tasks) return undefined;
  const isBackground = hasAny(detection.conditions, 'background');
  const isLingering = isBackground && stillMs >= settings.hang_timeout * 1000;

  if (tasks.standing === 'done') {
    const hasCooled = Math.min(safeMs, tasksHeldMs) >= settings.cooldown * 1000;
    const reason =
      tasks.total === 0
        ? `Every task in ${tasks.file} is optional`
        : `${tasks.total} of ${plural(tasks.total, 'task')} ticked in ${tasks.file}`;
    return hasCooled && (!isBackground || isLingering) ? finishTasks(tasks, reason) : undefined;
  }
  if (isLingering) {
    const time = formatDuration(settings.hang_timeout * 1000);
    return {
      kind: 'alert',
      message: `Tasks are open, and Claude Code has waited on background work for ${time}.`,
    };
  }
  if (!hasAny(detection.conditions, 'idle') || safeMs < settings.idle_timeout * 1000)
    return undefined;

  if (tasks.problem) {
    // An editor may be halfway through saving the task list.
    if (tasksHeldMs < settings.idle_timeout * 1000) return undefined;
    return {
      kind: 'finish',
      outcome: 'error',
      reason: tasks.problem.message,
      hint: tasks.problem.hint,
    };
  }
  if (tasks.standing === 'blocked') {
    const reason = `Only tasks marked [~] are left in ${tasks.file}, the first being: ${tasks.next}`;
    return {
      kind: 'finish',
      outcome: 'blocked',
      reason,
      hint: 'See to what they need, and mark them [ ].',
    };
  }
  const { length: nudges } = deedsOf(situation, 'nudge');
  if (nudges < settings.retry_attempts)
    return {
      kind: 'type',
      purpose: 'nudge',
      text: promptFor('nudge', situation) ?? '',
      because: 'idle',
    };
  return {
    kind: 'finish',
    outcome: 'stalled',
    reason: `No task was ticked after ${plural(nudges, 'nudge')}. The next is: ${tasks.next}`,
    hint: 'Read what the agent last said, or split that task.',
  };
}
