import type { Ending } from '@ci/schema';
import { NO_RESET_HINT } from '../claude/failures.js';
import { findResetTime } from '../reset-time.js';

/** What a client reported about a failed request. Pass only error text, never the agent's own words. */
export interface FailureDetails {
  message: string;
  /** The HTTP status. */
  status?: number;
  /** The body of the service's response, which is searched along with the message. */
  body?: string;
  /** When the limit resets, in epoch milliseconds, if the client reports that as data. */
  resetsAt?: number;
}

const OVERFLOW =
  /context (?:window|length)|context_length|ContextOverflow|token count exceeds|prompt is too long/i;
const USAGE_LIMIT = /usage.?limit|daily quota|quota will reset/i;
const NO_CREDIT = /insufficient.quota|credit balance|out of credits|billing|^quota exceeded\b/i;
const SIGN_IN =
  /unauthori[sz]ed|unauthenticated|authentication|api.?key|not logged in|sign in again|missing environment variable/i;
const NO_MODEL = /model.{0,80}(?:not.?found|does not exist|not supported)/i;
const OUTAGE =
  /high demand|at capacity|overloaded|rate.?limit|too many requests|stream disconnected|connection|unable to connect|cannot connect|fetch failed|error sending request|timed out|ECONN|ENOTFOUND|EAI_AGAIN/i;

/** A service that asks for a longer pause than this has a usage limit, and is not merely busy. */
const MAX_BUSY_MS = 2 * 60_000;
const MINUTE_MS = 60_000;
const UNIT_MS: Partial<Record<string, number>> = { h: 3_600_000, m: MINUTE_MS, s: 1000 };

/**
 * Classifies a failed request of Codex, OpenCode or an ACP agent as an ending. The status and any time to wait
 * decide first, and words only tell apart what they leave open. Pure.
 */
export function endingOfFailure(
  { message, body = '', ...details }: FailureDetails,
  { name, env }: { name: string; env: NodeJS.ProcessEnv },
  now = Date.now(),
): Ending {
  // A link, as to a page on billing, says nothing of this failure.
  const text = `${message}\n${body}`.replace(/https?:\/\/[^\s"]+/g, '');
  const status = details.status ?? Number(/\bstatus:? (\d{3})\b/i.exec(message)?.[1]);
  const resetsAt = details.resetsAt ?? findReset(text, now, env.TZ);
  const refusal = (hint: string, mayPass?: true): Ending => ({
    kind: 'fatal',
    message,
    hint,
    mayPass,
  });
  const signIn = `Sign in to ${name} again, or correct its API key.`;

  if (status === 401 || status === 403) return refusal(signIn, true);
  if (status === 402) return { kind: 'spend-limit', message, hint: NO_RESET_HINT };
  const until = new Date(resetsAt ?? NaN).toJSON() ?? undefined;
  const outage: Ending = { kind: 'outage', message, resetsAt: until };
  if (status === 408 || status >= 500) return outage;
  if (status !== 429 && OVERFLOW.test(text)) return { kind: 'context-overflow', message };
  if (USAGE_LIMIT.test(text) || (status === 429 && (resetsAt ?? 0) > now + MAX_BUSY_MS))
    return { kind: 'usage-limit', message, resetsAt: until };
  // A service that says when to come back has not run out of credit.
  if (NO_CREDIT.test(text) && resetsAt === undefined)
    return { kind: 'spend-limit', message, hint: NO_RESET_HINT };
  if (status === 429 || (!status && resetsAt !== undefined)) return outage;
  if (status === 404 || NO_MODEL.test(text))
    return refusal(`Check the name of the model in --agent ${name}:MODEL, or in the config.`);
  if (SIGN_IN.test(text)) return refusal(signIn, true);
  return { kind: OUTAGE.test(text) ? 'outage' : 'crash', message };
}

function findReset(text: string, now: number, zone: string | undefined): number | undefined {
  const epoch = /"resets_at": ?(\d{10})\b/.exec(text)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const delay =
    /(?:retry|reset|try again) (?:after|in) ((?:\d[\d.]* ?(?:ms|[hms])[a-z]* ?)+)/i.exec(text)?.[1];
  if (delay)
    return [...delay.toLowerCase().matchAll(/([\d.]+) ?(ms|mil|[hms])/g)].reduce(
      (time, [, count, unit = '']) => time + Number(count) * (UNIT_MS[unit] ?? 1),
      now,
    );
  // Codex gives the local time, and drops its seconds.
  const time = findResetTime(text, now, zone);
  return time && time + MINUTE_MS;
}
