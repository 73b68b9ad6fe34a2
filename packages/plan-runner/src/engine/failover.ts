import { type Ending, type EventOf, labelOfAgent } from '@ci/schema';
import { type Decision } from '@ci/schema/internal';
import { describeEnding, type RunState, type StepState } from '@ci/status/internal';
import type { Candidate } from '../model/attempt.js';
import { isRejected } from '../model/proof.js';
import { findAvailable, REJECTIONS_TO_ESCALATE, workAgentsOf } from './choose-agent.js';
import { decide, RESET_MARGIN_MS, resetTimeOf, type Situation } from './decide.js';

/** A situation, together with the agent that made the last call and the agents that are unavailable. */
interface AgentSituation extends Situation {
  history: Situation['history'] & Pick<StepState, 'caller' | 'rejections'>;
  unavailable: RunState['unavailable'];
}

/** A decision, and its effects on the choice of agent. */
export type AttemptDecision = Pick<
  EventOf<'attempt.finished'>,
  'decision' | 'isRejected' | 'unavailable' | 'nextAgent'
>;

/**
 * An agent that does not say when it will be back is not called for this many retry delays, within
 * these bounds.
 */
const COOLDOWN = { retryDelays: 60, leastMs: 5000, mostMs: 5 * 60_000 };

const UNAVAILABLE_ENDINGS = new Set<Ending['kind']>([
  'usage-limit',
  'spend-limit',
  'outage',
  'fatal',
]);

/** Whether a call failed because its agent is unavailable, so that another agent could succeed. */
export function isUnavailable({ kind }: Ending): boolean {
  return UNAVAILABLE_ENDINGS.has(kind);
}

/** Like `decide`, but another agent may take the step over, by failover or by escalation. Pure. */
export function decideWithFailover(situation: AgentSituation): AttemptDecision {
  const { step, candidate, history } = situation;
  const { ending } = candidate.review ?? candidate.work;
  if (step.isCommand) return { decision: decide(situation) };
  if (isUnavailable(ending) || failedBeforeAnswering(candidate)) return failOver(ending, situation);
  if (history.missedNotes || !isRejected(candidate, step.policy))
    return { decision: decide(situation) };

  const [stronger] = step.policy.agents.escalate;
  const escalates = stronger && (history.rejections ?? 0) + 1 === REJECTIONS_TO_ESCALATE;
  const decision = decide({ ...situation, escalates: Boolean(escalates) });
  const nextAgent = escalates && decision.kind === 'continue' ? labelOfAgent(stronger) : undefined;
  return { decision, isRejected: true, nextAgent };
}

/** An agent that crashes or hangs before its model has answered once is treated as unavailable. */
function failedBeforeAnswering({ work, review }: Candidate): boolean {
  const { ending, costUsd } = review ?? work;
  const hasFailed = ending.kind === 'crash' || ending.kind === 'timeout';
  return hasFailed && !costUsd && (review !== undefined || work.fileCount === 0);
}

function failOver(ending: Ending, situation: AgentSituation): AttemptDecision {
  const { step, candidate, history, limits, now } = situation;
  const { agents } = step.policy;
  const agent = labelOfAgent({ name: history.caller?.agent ?? '', model: history.caller?.model });
  const list = candidate.review ? agents.review : workAgentsOf(agents, history);
  const others = list.filter((it) => labelOfAgent(it) !== agent);
  // After a crash, only an agent that is available right now may take over.
  const maxWaitMs = isUnavailable(ending) ? limits.maxWaitMs : 0;
  const other = findAvailable(others, { ...situation, maxWaitMs });

  const alone = decide(situation);
  // An outage may be short, so the agent gets a second try before another takes over.
  const mayBeShort = ending.kind === 'outage' && !situation.unavailable[agent];
  const nextTry = 'until' in alone ? alone.until : undefined;
  if (!other || (nextTry && (mayBeShort || other.readyAt > Date.parse(nextTry)))) {
    // After a crash, or a refusal that may be temporary, the agent stays available to other steps.
    if (alone.kind === 'retry' || !isUnavailable(ending)) return { decision: alone };
    const isOneOfSeveral = [...agents.work, ...list].some((it) => labelOfAgent(it) !== agent);
    const reason = isOneOfSeveral ? `${agent}: ${alone.reason}` : alone.reason;
    return { decision: { ...alone, reason }, unavailable: { agent, until: nextTry } };
  }

  const decision: Decision = {
    kind: other.readyAt > now ? 'wait' : 'retry',
    reason: `${agent} ${describeEnding(ending)}`,
    until: new Date(other.readyAt).toISOString(),
  };
  const backAt = findRetryTime(
    ending,
    alone,
    situation,
    situation.unavailable[agent] !== undefined,
  );
  const until = backAt === undefined ? undefined : new Date(backAt).toISOString();
  return { decision, unavailable: { agent, until }, nextAgent: labelOfAgent(other.agent) };
}

/**
 * When an agent that was replaced is worth calling again, or undefined for not in this start.
 * `alone` is what would be decided if there were no other agent.
 */
function findRetryTime(
  ending: Ending,
  alone: Decision,
  { limits, now }: Situation,
  wasUnavailable: boolean,
): number | undefined {
  const resetsAt = resetTimeOf(ending);
  if (resetsAt > now) return resetsAt + RESET_MARGIN_MS;
  if (isUnavailable(ending) ? alone.kind !== 'wait' : wasUnavailable) return undefined;
  const { retryDelays, leastMs, mostMs } = COOLDOWN;
  return now + Math.min(Math.max(retryDelays * limits.retryDelayMs, leastMs), mostMs);
}
