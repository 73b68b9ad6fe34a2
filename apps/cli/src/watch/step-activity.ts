import { oneLine } from '@ci/files';
import { clip, formatDuration, type RunEvent } from '@ci/schema';

/** What a step is doing this moment. */
export interface StepActivity {
  text: string;
  /** When the step's wait ends, in epoch milliseconds. */
  until?: number;
}

/** What a step is doing after one of its events, or undefined if the event does not change that. */
export function activityAfter(event: RunEvent): StepActivity | undefined {
  switch (event.type) {
    case 'setup.started':
      return event.inBackground ? undefined : { text: `Setting up: ${event.command}` };
    case 'step.queued':
      return { text: event.stage === 'waiting' ? 'Waiting to land' : 'Being checked for landing' };
    case 'baseline.started':
      return event.checkpoint
        ? { text: `Checking before any work: ${event.checks.join('; ')}` }
        : undefined;
    case 'job.queued':
      return { text: 'Waiting for a worker' };
    case 'attempt.started':
      return { text: 'The agent is working' };
    case 'activity':
      return event.kind === 'tool' ? { text: event.text } : undefined;
    case 'check.started':
      return { text: `Checking: ${event.command}` };
    case 'check.finished':
      return { text: `Check ${event.passed ? 'passed' : 'failed'}: ${event.command}` };
    case 'measure.started':
      return { text: 'Measuring' };
    case 'measure.read':
      return { text: `Measuring: ${event.values.join(' against ')}` };
    case 'review.started':
      return { text: 'The reviewer is reading the work' };
    case 'review.finished':
      return { text: 'The review has ended' };
    case 'step.merging':
      return { text: 'Merging' };
    case 'attempt.finished': {
      const { decision } = event;
      if (!('until' in decision)) return undefined;
      const text = decision.kind === 'continue' ? 'Going on' : 'Trying again';
      return { text, until: Date.parse(decision.until) };
    }
    default:
      return undefined;
  }
}

export function describeActivity({ text, until = 0 }: StepActivity = { text: 'Starting' }): string {
  const left = until - Date.now();
  return left > 0
    ? `${text} in ${formatDuration(Math.ceil(left / 1000) * 1000)}`
    : clip(oneLine(text), 300);
}
