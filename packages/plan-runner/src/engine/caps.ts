import { type Conclusion, formatDuration, formatUsd, plural } from '@ci/schema/internal';
import type { RunState, StepState } from '@ci/status/internal';
import { sleepUntil } from '../model/clock.js';
import type { Settings } from '../model/job.js';

export const INTERRUPTED: Conclusion = {
  outcome: 'interrupted',
  reason: 'It was stopped before it finished',
  hint: 'Nothing is lost. The same command carries on.',
};

/** The cap that forbids the step's next agent call, if any does. */
export function capReached(
  run: Pick<RunState, 'costUsd'>,
  step: Pick<StepState, 'stage' | 'attempts'>,
  settings: Pick<Settings, 'maxIterations' | 'maxCostUsd'>,
): Conclusion | undefined {
  const { maxIterations, maxCostUsd } = settings;
  if (maxCostUsd !== undefined && run.costUsd >= maxCostUsd) return costCap(run.costUsd, settings);
  // An attempt that is open has been counted already, and may still be proven.
  if (maxIterations === undefined || step.stage || step.attempts < maxIterations) return undefined;
  return {
    outcome: 'limit',
    reason: `Reached the limit of ${plural(maxIterations, 'iteration')}`,
    hint: 'Raise the limit to carry on. Iterations count from the last reset.',
    needs: { maxIterations: step.attempts + maxIterations },
  };
}

export function costCap(
  spentUsd: number,
  { maxCostUsd }: Pick<Settings, 'maxCostUsd'>,
): Conclusion {
  if (maxCostUsd === undefined) {
    const hint = 'Raise or remove --max-budget-usd in claude.args.';
    return { outcome: 'limit', reason: 'The agent used up its budget', hint };
  }
  return {
    outcome: 'limit',
    reason: `Reached the cost cap of ${formatUsd(maxCostUsd)}, with an estimated ${formatUsd(spentUsd)} spent`,
    hint: 'Raise the cap to carry on. Cost counts from the last reset.',
    needs: { maxCost: Math.ceil((spentUsd + maxCostUsd) * 100) / 100 },
  };
}

/** Why the run's signal aborted. The time cap gives its conclusion as the reason. */
export function haltOf(signal: AbortSignal): Conclusion {
  return signal.reason instanceof TimeIsUp ? signal.reason.conclusion : INTERRUPTED;
}

/** Aborts with the time cap's conclusion, unless the controller has aborted by then. */
export async function abortWhenTimeIsUp(
  controller: AbortController,
  maxTimeMs: number,
): Promise<void> {
  await sleepUntil(Date.now() + maxTimeMs, controller.signal);
  controller.abort(new TimeIsUp(maxTimeMs));
}

class TimeIsUp extends Error {
  readonly conclusion: Conclusion;

  constructor(maxTimeMs: number) {
    super(`Reached the time cap of ${formatDuration(maxTimeMs)}`);
    const hint = 'The same command carries on, with the full time again.';
    this.conclusion = { outcome: 'limit', reason: this.message, hint };
  }
}
