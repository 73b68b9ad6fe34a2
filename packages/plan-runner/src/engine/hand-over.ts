import { type Ending, type EventOf, labelOfAgent } from '@ci/schema';
import { type Decision } from '@ci/schema/internal';
import { describeEnding, type RunState, type StepState } from '@ci/status/internal';
import type { Candidate } from '../model/attempt.js';
import { isRejected } from '../model/proof.js';
import { findAvailable, REJECTIONS_TO_ESCALATE, workersOf } from './choose-agent.js';
import { decide, RESET_MARGIN_MS, type Situation } from './decide.js';

/** A situation, with who made the call that has just ended and how the other agents stand. */
export interface AgentSituation extends Situation {
  history: Situation['history'] & Pick<StepState, 'caller' | 'rejections'>;
  unavailable: RunState['unavailable'];
}

/** A decision, and what it means for the agents. */
export type Ruling = Pick<
  EventOf<'attempt.finished'>,
  'decision' | 'isRejected' | 'unavailable' | 'nextAgent'
>;

/** An agent that gives no time for its return is left alone for this many retry delays, within these bounds. */
const ABSENCE = { retryDelays: 60, leastMs: 5000, mostMs: 5 * 60_000 };

const OUT = new Set<Ending['kind']>(['usage-limit', 'spend-limit', 'outage', 'fatal']);

/** Whether a call failed for a reason that another agent would not meet. */
export function isOut({ kind }: Ending): boolean {
  return OUT.has(kind);
}

/** What follows an attempt, where another agent may take the step over. Pure. */
export function rule(situation: AgentSituation): Ruling {
  const { step, candidate, history } = situation;
  const { ending } = candidate.review ?? candidate.work;
  if (step.isCommand) return { decision: decide(situation) };
  if (isOut(ending) || isLifeless(candidate)) return handOver(ending, situation);
  if (history.hasUnreadNote || !isRejected(candidate, step.policy))
    return { decision: decide(situation) };

  const [stronger] = step.policy.agents.escalate;
  const escalates = stronger && (history.rejections ?? 0) + 1 === REJECTIONS_TO_ESCALATE;
  const decision = decide({ ...situation, escalates: Boolean(escalates) });
  const nextAgent = escalates && decision.kind === 'continue' ? labelOfAgent(stronger) : undefined;
  return { decision, isRejected: true, nextAgent };
}

/** An agent that crashes or hangs before its model has answered once is as good as out. */
function isLifeless({ work, review }: Candidate): boolean {
  const { ending, costUsd } = review ?? work;
  const hasFailed = ending.kind === 'crash' || ending.kind === 'timeout';
  return hasFailed && !costUsd && (review !== undefined || work.fileCount === 0);
}

function handOver(ending: Ending, situation: AgentSituation): Ruling {
  const { step, candidate, history, limits, now } = situation;
  const { agents } = step.policy;
  const agent = labelOfAgent({ name: history.caller?.agent ?? '', model: history.caller?.model });
  const list = candidate.review ? agents.review : workersOf(agents, history);
  const others = list.filter((it) => labelOfAgent(it) !== agent);
  // A crash is no reason to wait.
  const maxWaitMs = isOut(ending) ? limits.maxWaitMs : 0;
  const other = findAvailable(others, { ...situation, maxWaitMs });

  const alone = decide(situation);
  // One outage may be a short one, so the agent has a second try.
  const mayBeShort = ending.kind === 'outage' && !situation.unavailable[agent];
  const nextTry = 'until' in alone ? alone.until : undefined;
  if (!other || (nextTry && (mayBeShort || other.readyAt > Date.parse(nextTry)))) {
    // A crash, or a refusal that may pass, holds back no other step.
    if (alone.kind === 'retry' || !isOut(ending)) return { decision: alone };
    const isOneOfSeveral = [...agents.work, ...list].some((it) => labelOfAgent(it) !== agent);
    const reason = isOneOfSeveral ? `${agent}: ${alone.reason}` : alone.reason;
    return { decision: { ...alone, reason }, unavailable: { agent, until: nextTry } };
  }

  const decision: Decision = {
    kind: other.readyAt > now ? 'wait' : 'retry',
    reason: `${agent} ${describeEnding(ending)}`,
    until: new Date(other.readyAt).toISOString(),
  };
  const backAt = findReturn(ending, alone, situation, situation.unavailable[agent] !== undefined);
  const until = backAt === undefined ? undefined : new Date(backAt).toISOString();
  return { decision, unavailable: { agent, until }, nextAgent: labelOfAgent(other.agent) };
}

/** When an agent that has handed over is worth another call. `alone` is what would follow if there were no other. */
function findReturn(
  ending: Ending,
  alone: Decision,
  { limits, now }: Situation,
  wasOut: boolean,
): number | undefined {
  const resetsAt = Date.parse((ending.kind === 'usage-limit' && ending.resetsAt) || '');
  if (resetsAt > now) return resetsAt + RESET_MARGIN_MS;
  if (isOut(ending) ? alone.kind !== 'wait' : wasOut) return undefined;
  const { retryDelays, leastMs, mostMs } = ABSENCE;
  return now + Math.min(Math.max(retryDelays * limits.retryDelayMs, leastMs), mostMs);
}
