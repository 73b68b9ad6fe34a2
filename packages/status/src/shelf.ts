import type { Source } from '@ci/schema/internal';
import { newRunState, type PastRun, type RunState } from './run-state.js';

const MOST_SHELVED = 20;

/** The runs of a workspace's pipeline that can be taken up again, latest first. */
export function pipelineRuns(
  state: RunState | undefined,
): (PastRun & { source: Extract<Source, { kind: 'pipeline' }> })[] {
  const runs = [...(state?.begun ? [state] : []), ...(state?.shelved ?? [])];
  return runs.flatMap(({ start, end, costUsd, unpricedCalls, steps }) =>
    start?.source.kind === 'pipeline'
      ? { source: start.source, start, end, costUsd, unpricedCalls, steps }
      : [],
  );
}

/** Puts the current run on the shelf, and takes down the one with that id if it is there. */
export function switchRun(state: RunState, pipelineId: string): RunState {
  const runs = pipelineRuns(state).map(({ source, ...run }) => ({ id: source.pipelineId, run }));
  if (state.begun && runs[0]?.id === pipelineId) return state;
  const { costUsd, unpricedCalls, steps } =
    runs.find(({ id }) => id === pipelineId)?.run ?? newRunState();
  const shelved = runs.filter(({ id }) => id !== pipelineId).map(({ run }) => run);
  return {
    ...state,
    costUsd,
    unpricedCalls,
    steps,
    notes: [],
    shelved: shelved.slice(0, MOST_SHELVED),
  };
}
