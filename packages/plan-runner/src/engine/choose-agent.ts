import { labelOfAgent } from '@ci/schema';
import type { AgentRef, Agents } from '@ci/schema/internal';
import type { RunState, StepState } from '@ci/status/internal';

export const REJECTIONS_TO_ESCALATE = 2;

/** Which agents are unavailable, and how long the run would wait for one. */
export interface Availability {
  unavailable: RunState['unavailable'];
  now: number;
  maxWaitMs: number;
}

/** An agent, and the instant from which it may be called. */
export interface Choice {
  agent: AgentRef;
  readyAt: number;
}

/** The agents that may do a step's work, in order of preference. Pure. */
export function workAgentsOf(
  agents: Agents,
  { rejections = 0 }: Pick<StepState, 'rejections'>,
): AgentRef[] {
  return rejections >= REJECTIONS_TO_ESCALATE ? [...agents.escalate, ...agents.work] : agents.work;
}

/**
 * The first agent that is available, or else the one that is back soonest. Undefined if none is
 * back in time. Pure.
 */
export function findAvailable(
  agents: AgentRef[],
  { unavailable, now, maxWaitMs }: Availability,
): Choice | undefined {
  const absences = new Map(Object.entries(unavailable));
  const choices = agents.map((agent) => {
    const absence = absences.get(labelOfAgent(agent));
    const backAt = absence ? Date.parse(absence.until ?? '') : now;
    return { agent, readyAt: Math.max(backAt, now) };
  });
  return choices
    .filter(({ readyAt }) => readyAt <= now + maxWaitMs)
    .sort((a, b) => a.readyAt - b.readyAt)[0];
}

/**
 * The agent to call next. If all are unavailable, the first is tried once more, and its error ends
 * the step. Pure.
 */
export function chooseAgent(agents: AgentRef[], availability: Availability): Choice {
  const [first = { name: '' }] = agents;
  return findAvailable(agents, availability) ?? { agent: first, readyAt: availability.now };
}
