import type { Ending } from '@ci/schema';
import type { AgentRequest } from '../agent.js';
import { endingOfExit } from '../process/ending.js';
import type { Exit } from '../process/run-process.js';
import { FAILURES, identifyFailure, NO_RESET_HINT } from './failures.js';
import { readLimitMessage } from './limit-message.js';
import { INSTALL_HINT } from './locate.js';
import type { ResultMessage } from './messages.js';
import { findRefusal, refusalFor } from './startup-failures.js';
import type { Transcript } from './transcript.js';

interface Evidence {
  exit: Exit;
  transcript: Transcript;
  /** Whether the client had nothing more to do after its latest result. */
  isOver: boolean;
  /** The tail of the client's output other than its JSON messages. */
  printed: string;
}

/**
 * Decides how the client ended from its parsed fields. Error text is read, but never the agent's
 * own words.
 */
export function classify(
  evidence: Evidence,
  { timeoutMs, idleTimeoutMs }: Pick<AgentRequest, 'timeoutMs' | 'idleTimeoutMs'>,
): Ending {
  const { exit, transcript, isOver, printed } = evidence;
  const reported = transcript.result && classifyResult(transcript.result, transcript);
  if (exit.cause === 'exited') {
    const isExpectedCode = exit.code === 0 || transcript.result?.subtype === 'error_max_turns';
    if (reported && (reported.kind !== 'finished' || isExpectedCode)) return reported;
    const refusal = !reported && findRefusal(printed);
    if (refusal) return refusal;
  }
  // A result that the client had already given still counts, even if we then had to end the client.
  else if (reported && (isOver || (exit.cause === 'timeout' && !transcript.isInTurn)))
    return reported;
  return endingOfExit(exit, {
    timeoutMs,
    idleTimeoutMs,
    printed,
    hasStarted: transcript.hasStarted,
    hasResult: reported !== undefined,
    installHint: INSTALL_HINT,
  });
}

// Neither the exit code nor `subtype` can be trusted alone: an API failure has the subtype
// `success`, and an interrupted client exits with 0.
function classifyResult(result: ResultMessage, { error, limit }: Transcript): Ending {
  const { subtype = 'success', api_error_status: status, terminal_reason: reason } = result;
  if (subtype === 'error_max_budget_usd' || reason === 'budget_exhausted')
    return { kind: 'over-budget' };
  // At the user's own --max-turns the agent has simply stopped, and its work is judged like any other.
  if ((subtype === 'success' && !result.is_error) || subtype === 'error_max_turns')
    return { kind: 'finished' };

  const message = result.result || result.errors?.join('\n') || error || subtype;
  if (result.startup_failure_reason) return refusalFor(result.startup_failure_reason, message);
  const failure = identifyFailure({ names: [error, reason], status, message });
  const hint = failure && FAILURES[failure].hint;
  if (hint) return { kind: 'fatal', message, hint, mayPass: FAILURES[failure].mayPass };
  if (failure === 'context-limit') return { kind: 'context-overflow', message };
  if (failure === 'limit' || limit) return classifyLimit(message, limit);
  const isUnreachable = !status && reason === 'api_error' && (error ?? 'unknown') === 'unknown';
  return { kind: failure === 'outage' || isUnreachable ? 'outage' : 'crash', message };
}

function classifyLimit(message: string, limit: Transcript['limit']): Ending {
  const parsed = readLimitMessage(message, Date.now());
  const resetsAt = limit?.resetsAt === undefined ? parsed?.resetsAt : limit.resetsAt * 1000;
  const needsPerson = parsed
    ? !parsed.resets && (resetsAt === undefined || isAboutCredits(message))
    : limit?.needsCredits;
  if (needsPerson) return { kind: 'spend-limit', message, hint: NO_RESET_HINT };
  return {
    kind: 'usage-limit',
    message,
    resetsAt: new Date(resetsAt ?? Number.NaN).toJSON() ?? undefined,
  };
}

/**
 * Whether a limit message is about credits. Such a message names a reset if waiting would help, so
 * a reset time from a rate-limit event, which is about another window, must be ignored.
 */
function isAboutCredits(message: string): boolean {
  return !/limit reached|^You.ve /i.test(message);
}
