import { type Caller, type JournalEvent, labelOfAgent } from '@ci/schema';
import { type AgentTotals, addRounded, type RunState, type StepState } from './run-state.js';
import { isCounted } from './streaks.js';

const MAX_MODELS = 8;

type Counts = Omit<AgentTotals, keyof Caller | 'models'>;

const ZERO_COUNTS: Counts = { attempts: 0, accepted: 0, reviews: 0, costUsd: 0, unpricedCalls: 0 };

/**
 * Updates the agents' totals, and which agents are unavailable, after an event of a step.
 * `before` is the run before that event. In `state`, the rest of the event is already folded in.
 */
export function foldAgents(
  state: RunState,
  event: JournalEvent,
  { before, step }: { before: RunState; step: StepState },
): RunState {
  const spent = {
    costUsd: state.costUsd - before.costUsd,
    unpricedCalls: state.unpricedCalls - before.unpricedCalls,
  };
  switch (event.type) {
    case 'call.counted':
      return addToTotals(state, step.caller, spent);
    case 'agent.finished':
    case 'review.finished': {
      const calls = {
        [event.type === 'agent.finished' ? 'attempts' : 'reviews']: Number(isCounted(event.ending)),
      };
      const models = event.usage?.map(({ model }) => model);
      const counted = addToTotals(state, step.caller, { ...spent, ...calls }, models);
      return event.ending.kind === 'finished'
        ? markAvailable(counted, event.time, step.caller)
        : counted;
    }
    case 'attempt.finished': {
      if (event.decision.kind === 'done') return addToTotals(state, step.worker, { accepted: 1 });
      if (!event.unavailable) return state;
      const { agent, until } = event.unavailable;
      return { ...state, unavailable: { ...state.unavailable, [agent]: { until } } };
    }
    default:
      return state;
  }
}

function addToTotals(
  state: RunState,
  { agent, model }: Caller = {},
  more: Partial<Counts>,
  models: string[] = [],
): RunState {
  if (!agent) return state;
  const index = state.agents.findIndex((it) => it.agent === agent && it.model === model);
  const totals = { agent, model, models: [], ...ZERO_COUNTS, ...state.agents[index] };
  for (const [key, count] of Object.entries(more) as [keyof Counts, number][])
    totals[key] = addRounded(totals[key], count);
  totals.models = [...new Set([...totals.models, ...models])].slice(0, MAX_MODELS);
  return {
    ...state,
    agents: index < 0 ? [...state.agents, totals] : state.agents.with(index, totals),
  };
}

/**
 * Marks an agent as available after a call that ended well. A limit that has not reset yet is kept,
 * because the call may have begun before another step met that limit.
 */
function markAvailable(
  state: RunState,
  time: string,
  { agent = '', model }: Caller = {},
): RunState {
  const label = labelOfAgent({ name: agent, model });
  const absence = state.unavailable[label];
  if (!absence || (absence.until ?? '') > time) return state;
  return { ...state, unavailable: { ...state.unavailable, [label]: undefined } };
}
