import { identifyFailure } from '@ci/agent/internal';
import { type Cause, type Conditions, FATAL_CAUSES } from './conditions.js';
import { isEcho, type Layout } from './layout.js';
import type { PatternMatcher, PatternName } from './patterns.js';
import type { Signals } from './signals.js';

const BY_WORDING: [PatternName, Cause][] = [
  ['compacted', 'compacted'],
  ['compactFailed', 'compact-failed'],
  ['nothingToCompact', 'nothing-to-compact'],
  ['contextLimit', 'context-limit'],
  ['usageLimit', 'limit'],
  ['signIn', 'sign-in'],
  ['billing', 'billing'],
  ['outage', 'outage'],
  ['apiError', 'api-error'],
];

const OBSTACLES: Cause[] = ['limit', ...FATAL_CAUSES];

/** Only this many characters of two texts are compared, since the screen may have wrapped the rest. */
const COMPARED_LENGTH = 12;

/**
 * Reads how the latest turn or command ended, unless it simply succeeded. The client's signals take
 * precedence over the screen.
 */
export function readTurnEnding(
  layout: Layout,
  signals: Signals,
  matches: PatternMatcher,
): Conditions {
  const { conversation, prompt } = layout;
  const { report, ending, isCompacted } = signals;
  const causeIn = (message: string, name?: string): Cause | undefined => {
    const worded = BY_WORDING.find(([pattern]) => matches(pattern, message))?.[1];
    const isVague = worded === undefined || worded === 'api-error' || worded === 'outage';
    const known = isVague ? identifyFailure({ names: [name], message }) : undefined;
    return known === undefined || known === 'api-error' ? (worded ?? known) : known;
  };
  const { marker, text = '' } = layout.entries.findLast((it) => !matches('aside', it.text)) ?? {};
  // Failures have different markers from answers, except for API errors in older clients.
  const isClients = marker === '⎿' || marker === '∷' || matches('apiError', text);
  const shown = isClients && !isEcho(`${marker} `) ? causeIn(text) : undefined;
  // If a limit or a fatal error stopped the compaction, that is the cause, since a fresh
  // conversation would hit it too.
  const reason = text.replace(/^.*?compaction: /, '');
  const obstacle =
    shown === 'compact-failed' ? OBSTACLES.find((it) => it === causeIn(reason)) : undefined;
  const onScreen = obstacle ? { [obstacle]: reason } : shown && { [shown]: text };

  // After a slash command, the client's signals still describe the turn before that command.
  if (/^. \/\w+( |$)/.test(conversation.findLast(isEcho) ?? ''))
    return onScreen ?? (isCompacted ? { compacted: '' } : {});
  if (isCompacted && !shown) return { compacted: '' };

  const failure = ending?.error
    ? ending
    : report?.state === 'error' || report?.kind === 'auth'
      ? report
      : undefined;
  if (failure && shown !== 'compacted') {
    const name =
      report?.kind === 'auth' && !ending?.error ? 'authentication_failed' : ending?.error;
    const message = causeIn(failure.message) === undefined && shown ? text : failure.message;
    return { [causeIn(message, name) ?? 'api-error']: failure.message };
  }

  // Older clients draw an answer that begins like an error exactly as they draw a real error.
  const wasAnswer =
    ending?.message.startsWith(text.slice(0, COMPARED_LENGTH)) ||
    (report?.state === 'done' && marker !== '⎿');
  if (wasAnswer) return {};
  if (onScreen) return onScreen;
  return prompt?.isCaretAtStart && matches('retryPlaceholder', prompt.text) && isClients
    ? { outage: text }
    : {};
}
