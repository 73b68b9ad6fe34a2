import type { Source } from '@ci/schema';
import { newRunState, type PastRun, type RunState } from './run-state.js';

const MAX_PAST_RUNS = 20;

/** The runs of a workspace's pipeline that can be resumed, latest first. */
export function pipelineRuns(
  state: RunState | undefined,
): (PastRun & { source: Extract<Source, { kind: 'pipeline' }> })[] {
  const runs = [...(state?.begun ? [state] : []), ...(state?.pastRuns ?? [])];
  return runs.flatMap(({ start, end, ...run }) =>
    start?.source.kind === 'pipeline'
      ? { source: start.source, start, end, ...perRunFields(run) }
      : [],
  );
}

/** Makes the run with that id the current one, and the current one a past run. */
export function switchRun(state: RunState, pipelineId: string): RunState {
  const runs = pipelineRuns(state).map(({ source, ...run }) => ({ id: source.pipelineId, run }));
  if (state.begun && runs[0]?.id === pipelineId) return state;
  const chosen = runs.find(({ id }) => id === pipelineId)?.run ?? newRunState();
  const pastRuns = runs.filter(({ id }) => id !== pipelineId).map(({ run }) => run);
  return {
    ...state,
    ...perRunFields(chosen),
    notes: [],

    pastRuns: pastRuns.slice(0, MAX_PAST_RUNS),
  };
}

function perRunFields(run: PastRun): PastRun {
  const { costUsd, isLowerBound, unpricedCalls, chargedUsd, steps, agents } = run;
  return { costUsd, isLowerBound, unpricedCalls, chargedUsd, steps, agents };
}
