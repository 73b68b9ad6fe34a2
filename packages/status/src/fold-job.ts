import type { JournalEvent } from '@ci/schema';
import type { RunState, StepState } from './run-state.js';

/** Updates a step's job after one of the step's events. */
export function foldJob(step: StepState, event: JournalEvent): StepState {
  switch (event.type) {
    case 'job.queued': {
      const { id, kind, agent, rules } = event;
      return { ...step, status: 'running', job: { id, kind, agent, rules } };
    }
    case 'job.ended':
    case 'step.placed':
      return step.job ? { ...step, job: undefined } : step;
    case 'attempt.started':
    case 'agent.finished':
    case 'review.started':
    case 'review.finished':
      return step.job ? { ...step, job: { ...step.job, reached: event.type } } : step;
    default:
      return step;
  }
}

/**
 * Forgets the jobs that a new start cannot attach to. It attaches to a job only if it has workers
 * and the step's text is unchanged.
 */
export function withoutStaleJobs(state: RunState, event: JournalEvent): RunState {
  if (event.type !== 'run.started') return state;
  const digests = new Map(event.options.queue ? event.steps.map((it) => [it.key, it.digest]) : []);
  const steps = state.steps.map((step) =>
    step.job && digests.get(step.key) !== step.digest ? { ...step, job: undefined } : step,
  );
  return { ...state, steps };
}
