import { type Caller, isCrash, type JournalEvent, labelOfAgent } from '@ci/schema';
import type { AgentTotals, RunState, StepState } from './run-state.js';

const MOST_MODELS = 8;

type Counts = Omit<AgentTotals, keyof Caller | 'models'>;

const NOTHING: Counts = { attempts: 0, accepted: 0, reviews: 0, costUsd: 0, unpricedCalls: 0 };

/**
 * The agents' totals, and which of them are unavailable, after an event of a step.
 * `before` is the run as it was before that event, and `state` has all else folded in.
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
      return withMore(state, step.caller, spent);
    case 'agent.finished':
    case 'review.finished': {
      const hasAnswered = event.ending.kind === 'finished' || isCrash(event.ending);
      const calls = {
        [event.type === 'agent.finished' ? 'attempts' : 'reviews']: Number(hasAnswered),
      };
      const models = event.usage?.map(({ model }) => model);
      const counted = withMore(state, step.caller, { ...spent, ...calls }, models);
      return event.ending.kind === 'finished'
        ? asAvailable(counted, event.time, step.caller)
        : counted;
    }
    case 'attempt.finished': {
      if (event.decision.kind === 'done') return withMore(state, step.worker, { accepted: 1 });
      if (!event.unavailable) return state;
      const { agent, until } = event.unavailable;
      return { ...state, unavailable: { ...state.unavailable, [agent]: { until } } };
    }
    default:
      return state;
  }
}

function withMore(
  state: RunState,
  { agent, model }: Caller = {},
  more: Partial<Counts>,
  models: string[] = [],
): RunState {
  if (!agent) return state;
  const index = state.agents.findIndex((it) => it.agent === agent && it.model === model);
  const totals = { agent, model, models: [], ...NOTHING, ...state.agents[index] };
  for (const [key, count] of Object.entries(more) as [keyof Counts, number][])
    totals[key] = Number((totals[key] + count).toFixed(8));
  totals.models = [...new Set([...totals.models, ...models])].slice(0, MOST_MODELS);
  return {
    ...state,
    agents: index < 0 ? [...state.agents, totals] : state.agents.with(index, totals),
  };
}

/** A call that began before another step met a limit may still end well, and says nothing of that limit. */
function asAvailable(state: RunState, time: string, { agent = '', model }: Caller = {}): RunState {
  const label = labelOfAgent({ name: agent, model });
  const absence = state.unavailable[label];
  if (!absence || (absence.until ?? '') > time) return state;
  return { ...state, unavailable: { ...state.unavailable, [label]: undefined } };
}
