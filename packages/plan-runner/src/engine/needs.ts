import type { Conclusion, RunOptions } from '@ci/schema';
import { isSettled, type RunState, type StepState } from '@ci/status/internal';
import type { Job } from '../model/job.js';
import { capsToRaise } from './caps.js';

/**
 * The options that let the next start get further: each limit that this start reached, with a
 * higher value. Pure.
 */
export function findNeeds(
  { outcome, needs }: Conclusion,
  run: RunState,
  { settings, steps, isTimeUp }: Pick<Job, 'settings' | 'steps'> & { isTimeUp: boolean },
): RunOptions | undefined {
  if (outcome === 'completed') return undefined;
  const open = run.steps.filter((step) => !isSettled(step));
  // Each step of a pipeline may have its own timeout, and --timeout overrides them all.
  const timeoutMs = steps.reduce((most, { policy }) => Math.max(most, policy.timeoutMs), 0);
  const all = [
    ...capsToRaise(run, settings),
    ...(outcome === 'interrupted'
      ? []
      : open.flatMap((step) => timeoutsToRaise(step, { ...settings, timeoutMs }))),
    // If no attempt or proof has finished, a start with the same time cap would end at the same point.
    ...(isTimeUp && settings.maxTimeMs && !hasMovedOn(run)
      ? [{ maxTime: twice(settings.maxTimeMs) }]
      : []),
    ...(needs ? [needs] : []),
  ];
  return all.length > 0 ? all.reduce((merged, more) => ({ ...merged, ...more })) : undefined;
}

function timeoutsToRaise(
  { work, review, results }: StepState,
  { timeoutMs, idleTimeoutMs }: Job['settings'],
): RunOptions[] {
  const { ending } = review ?? work ?? {};
  if (ending?.kind === 'timeout' && ending.isIdle) return [{ idleTimeout: twice(idleTimeoutMs) }];
  const wasTooShort = ending?.kind === 'timeout' || results.some(({ hasTimedOut }) => hasTimedOut);
  return wasTooShort ? [{ timeout: twice(timeoutMs) }] : [];
}

function hasMovedOn({ steps, start }: RunState): boolean {
  return steps.some(
    ({ streaks, doneAt = '' }) => streaks.spent > 0 || doneAt > (start?.time ?? ''),
  );
}

function twice(ms: number): string {
  const doubled = 2 * ms;
  if (doubled % 60_000 === 0) return `${doubled / 60_000}m`;
  return doubled % 1000 === 0 ? `${doubled / 1000}s` : `${doubled}ms`;
}
