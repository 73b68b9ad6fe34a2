import type { CheckResult, Concern, JournalEvent } from '@ci/schema';
import { sampleDenials } from './denials.js';
import type { RunState, StepState } from './run-state.js';

const MAX_DENIALS = 30;

/** Updates the run's baseline, its flaky checks and its denied tool calls after one more event. */
export function foldFindings(state: RunState, event: JournalEvent): RunState {
  switch (event.type) {
    case 'run.started':
      return { ...state, denied: undefined, isAuto: event.options.auto ?? state.isAuto };
    case 'evidence.found':
      return { ...state, hasChangedTests: event.evidence.hasChangedTests };
    case 'baseline.started':
      return { ...state, baseline: [] };
    case 'baseline.checked': {
      const { type: _type, time: _time, step: _step, ...result } = event;
      return { ...noteIfFlaky(state, event), baseline: [...(state.baseline ?? []), result] };
    }
    case 'check.finished': {
      const isOutdated = ({ command, passed }: CheckResult): boolean =>
        event.passed && !passed && command === event.command;
      const baseline = state.baseline?.filter((it) => !isOutdated(it));
      return { ...noteIfFlaky(state, event), baseline };
    }
    case 'agent.finished': {
      if (event.denials.length === 0) return state;
      const { count = 0, denials = [] } = state.denied ?? {};
      const denied = {
        count: count + (event.denialCount ?? event.denials.length),
        denials: sampleDenials([...denials, ...event.denials], MAX_DENIALS),
      };
      return { ...state, denied };
    }
    default:
      return state;
  }
}

/** The concerns of these steps: their changes that may have weakened the checks. */
export function concernsOf(steps: StepState[]): Concern[] {
  return steps.flatMap(({ landedConcerns, concerns = [] }) => [
    ...(landedConcerns?.concerns ?? []),
    ...concerns,
  ]);
}

/** Whether a step has raised a concern that no reviewer has passed. */
export function hasOpenConcerns({ concerns = [], landedConcerns, verdict }: StepState): boolean {
  return (
    landedConcerns?.isReviewed === false || (concerns.length > 0 && verdict?.verdict !== 'pass')
  );
}

/**
 * Moves a step's concerns to `landedConcerns`. If the step is reopened, it begins from the branch,
 * so its next diff would no longer raise them.
 */
export function withConcernsLanded(step: StepState): StepState {
  if (!step.concerns?.length) return step;
  const landedConcerns = { concerns: concernsOf([step]), isReviewed: !hasOpenConcerns(step) };
  return { ...step, concerns: undefined, landedConcerns };
}

function noteIfFlaky(
  state: RunState,
  { command, isFlaky }: { command: string; isFlaky?: boolean },
): RunState {
  if (!isFlaky) return state;
  return { ...state, flakyChecks: [...new Set([...(state.flakyChecks ?? []), command])] };
}
