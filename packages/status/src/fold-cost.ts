import type { JournalEvent, Spending } from '@ci/schema';
import { addRounded, type Costs, type OpenCall, type RunState } from './run-state.js';

/**
 * The run's costs after one more event. A call in progress counts for the cost that it has streamed
 * so far, until its final event gives the total.
 */
export function foldCost(state: RunState, event: JournalEvent): RunState {
  switch (event.type) {
    case 'call.counted': {
      const { type: _type, time: _time, step, ...call } = event;
      return withOpenCall(state, step, (known) => {
        const open = { ...known, ...call };
        const addedUsd = (open.costUsd ?? 0) - (known?.costUsd ?? 0);
        return [open, { costUsd: addRounded(state.costUsd, addedUsd) }];
      });
    }
    case 'agent.finished':
    case 'review.finished':
      return withOpenCall(state, event.step, (known) => [
        undefined,
        afterCall(state, event, known),
      ]);
    case 'run.started':
      return state.steps.reduce(afterKill, state);
    default:
      return state;
  }
}

/**
 * Accounts for a call that was in progress when the runner was killed. A review is closed. An
 * agent's call stays open until its attempt is closed, but is charged now.
 */
function afterKill(
  state: RunState,
  { id, stage, openCall, job }: RunState['steps'][number],
): RunState {
  // A call on a worker keeps running when the runner is killed.
  if (job) return state;
  if (stage === 'review') {
    const ended = { costUsd: openCall?.costUsd ?? null, isLowerBound: true };
    return withOpenCall(state, id, () => [undefined, afterCall(state, ended, openCall)]);
  }
  if (!openCall?.shareUsd) return state;
  const chargedUsd = addRounded(
    state.chargedUsd,
    openCall.costUsd === undefined ? openCall.shareUsd : 0,
  );
  return withOpenCall(state, id, () => [{ ...openCall, shareUsd: undefined }, { chargedUsd }]);
}

function afterCall(
  costs: Costs,
  { costUsd, isLowerBound }: Spending,
  open: OpenCall = {},
): Partial<Costs> {
  const { shareUsd = 0, costUsd: streamedUsd = 0 } = open;
  if (costUsd === null) {
    const chargedUsd = addRounded(costs.chargedUsd, Math.max(shareUsd - streamedUsd, 0));
    return { chargedUsd, unpricedCalls: costs.unpricedCalls + 1 };
  }
  return {
    costUsd: addRounded(costs.costUsd, costUsd - streamedUsd),
    isLowerBound: costs.isLowerBound || isLowerBound,
  };
}

function withOpenCall(
  state: RunState,
  id: string,
  change: (known: OpenCall | undefined) => [OpenCall | undefined, Partial<Costs>],
): RunState {
  const index = state.steps.findIndex((step) => step.id === id);
  const step = index < 0 ? undefined : state.steps[index];
  const [openCall, costs] = change(step?.openCall);
  const steps =
    step && openCall !== step.openCall
      ? state.steps.with(index, { ...step, openCall })
      : state.steps;
  return { ...state, ...costs, steps };
}
