import { plural } from '@ci/schema';
import { type Cause, hasAny } from '../detect/conditions.js';
import { promptFor } from './prompts.js';
import { type Action, backoffMs, deedsOf, type Situation } from './situation.js';

/** Whether the context needs relief, or has just had it and the work must be taken up again. */
export function isAboutContext({ detection: { conditions }, underWay, tasks }: Situation): boolean {
  const isWorthIt = tasks === undefined || tasks.standing === 'open';
  if (hasAny(conditions, 'context-limit', 'compact-failed')) return true;
  if (hasAny(conditions, 'context-low') && isWorthIt) return true;
  if (underWay?.purpose !== 'compact' && underWay?.purpose !== 'clear') return false;
  // A turn that had ended by itself is taken up again only for open tasks.
  return underWay.because !== 'context-low' || tasks?.standing === 'open';
}

/** Compacts, and once that is confirmed, resumes. If it keeps failing, begins a fresh conversation. */
export function relieveContext(situation: Situation): Action | undefined {
  const { detection, underWay, safeMs, settings, deeds } = situation;
  const { conditions, cause } = detection;
  const isRelieving = underWay?.purpose === 'compact' || underWay?.purpose === 'clear';
  const because = isRelieving ? underWay.because : cause;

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
  // A mere warning gives a person a moment to act first.
  const patienceMs = because === 'context-low' && !isRelieving ? settings.input_timeout * 1000 : 0;
  if (safeMs < Math.max(patienceMs, backoffMs(tries, settings))) return undefined;
  if (tries <= settings.retry_attempts)
    return { kind: 'type', purpose: 'compact', text: '/compact', because };
  return beginAfresh(situation, because, tries);
}

function beginAfresh(situation: Situation, because: Cause, tries: number): Action {
  const { detection, terminal, settings } = situation;
  const failure = `${plural(tries, 'compaction')} did not free the context`;
  // A person's own /compact has failed, and nothing says that their conversation must go.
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
