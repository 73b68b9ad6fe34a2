import { identifyFailure } from '@ci/agent/internal';
import { type Cause, type Conditions, FATAL_CAUSES } from './conditions.js';
import { isEcho, type Layout } from './layout.js';
import type { PatternName, Shows } from './patterns.js';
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

/** Enough of two texts to tell that they are one, though the screen has wrapped it. */
const COMPARED_LENGTH = 12;

/** How the latest turn or command ended, if not plainly well. Signals beat the screen. */
export function readTurnEnding(layout: Layout, signals: Signals, shows: Shows): Conditions {
  const { conversation, prompt } = layout;
  const { report, ending, isCompacted } = signals;
  const causeIn = (message: string, name?: string): Cause | undefined => {
    const worded = BY_WORDING.find(([pattern]) => shows(pattern, message))?.[1];
    const isVague = worded === undefined || worded === 'api-error' || worded === 'outage';
    const known = isVague ? identifyFailure({ names: [name], message }) : undefined;
    return known === undefined || known === 'api-error' ? (worded ?? known) : known;
  };
  const { marker, text = '' } = layout.entries.findLast((it) => !shows('aside', it.text)) ?? {};
  // The marker of an answer is never that of a failure, except in older clients' API errors.
  const isClients = marker === '⎿' || marker === '∷' || shows('apiError', text);
  const shown = isClients && !isEcho(`${marker} `) ? causeIn(text) : undefined;
  // No fresh conversation would get past what stopped such a compaction.
  const reason = text.replace(/^.*?compaction: /, '');
  const obstacle =
    shown === 'compact-failed' ? OBSTACLES.find((it) => it === causeIn(reason)) : undefined;
  const onScreen = obstacle ? { [obstacle]: reason } : shown && { [shown]: text };

  // What the client signals after a command is left over from the turn before it.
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

  // Older clients draw an answer that begins like an error just as they draw the error.
  const wasAnswer =
    ending?.message.startsWith(text.slice(0, COMPARED_LENGTH)) ||
    (report?.state === 'done' && marker !== '⎿');
  if (wasAnswer) return {};
  if (onScreen) return onScreen;
  return prompt?.isCaretAtStart && shows('retryPlaceholder', prompt.text) && isClients
    ? { outage: text }
    : {};
}
