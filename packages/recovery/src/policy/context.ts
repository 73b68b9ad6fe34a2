import { plural } from '@ci/schema';
import { type Cause, hasAny } from '../detect/conditions.js';
import { promptFor } from './prompts.js';
import { type Action, backoffMs, deedsOf, type Situation } from './situation.js';

/** Whether the context must be freed, or has just been freed and the work must now be resumed. */
export function needsContextRecovery({
  detection: { conditions },
  underWay,
  tasks,
}: Situation): boolean {
  const isWorthIt = tasks === undefined || tasks.standing === 'open';
  if (hasAny(conditions, 'context-limit', 'compact-failed')) return true;
  if (hasAny(conditions, 'context-low') && isWorthIt) return true;
  if (underWay?.purpose !== 'compact' && underWay?.purpose !== 'clear') return false;
  // After a mere low-context warning the turn had ended by itself, so work resumes only if tasks
  // are open.
  return underWay.because !== 'context-low' || tasks?.standing === 'open';
}

/**
 * Compacts the conversation, and resumes once that is confirmed. If compaction keeps failing,
 * begins a fresh conversation.
 */
export function recoverContext(situation: Situation): Action | undefined {
  const { detection, underWay, safeMs, settings, deeds } = situation;
  const { conditions, cause } = detection;
  const isRecovering = underWay?.purpose === 'compact' || underWay?.purpose === 'clear';
  const because = isRecovering ? underWay.because : cause;

  if (!hasAny(conditions, 'context-limit', 'context-low', 'compact-failed')) {
    const purpose =
      underWay?.purpose === 'clear' ? 'brief' : hasAny(conditions, 'compacted') && 'resume';
    if (purpose) {
      const text = promptFor(purpose, situation);
      return text
        ? { kind: 'type', purpose, text, because }
        : giveUp('The fresh conversation has no task to begin with');
    }
  }

  const cleared = deeds.findLastIndex(({ purpose }) => purpose === 'clear');
  const tries = deeds.slice(cleared + 1).filter(({ purpose }) => purpose === 'compact').length;
  // After a mere warning, a person gets a moment to act first.
  const graceMs = because === 'context-low' && !isRecovering ? settings.input_timeout * 1000 : 0;
  if (safeMs < Math.max(graceMs, backoffMs(tries, settings))) return undefined;
  if (tries <= settings.retry_attempts)
    return { kind: 'type', purpose: 'compact', text: '/compact', because };
  return clearConversation(situation, because, tries);
}

function clearConversation(situation: Situation, because: Cause, tries: number): Action {
  const { detection, terminal, settings } = situation;
  const failure = `${plural(tries, 'compaction')} did not free the context`;
  // If only a person's own /compact has failed and the context is not low, their conversation is
  // not cleared.
  const isUnforced =
    because === 'compact-failed' &&
    terminal.isAttended &&
    !hasAny(detection.conditions, 'context-low');
  if (isUnforced || promptFor('brief', situation) === undefined) return giveUp(failure);
  const fresh = deedsOf(situation, 'clear').length;
  if (fresh >= settings.retry_attempts)
    return giveUp(`${failure}, nor did ${plural(fresh, 'fresh conversation')}`);
  return { kind: 'type', purpose: 'clear', text: '/clear', because };
}

function giveUp(reason: string): Action {
  return {
    kind: 'finish',
    outcome: 'failed',
    reason,
    hint: 'Begin a fresh conversation, with a smaller task.',
  };
}
