import {
  type Conclusion,
  formatCost,
  formatDuration,
  formatUsd,
  plural,
  type RunOptions,
} from '@ci/schema';
import { type Costs, countedUsd, type RunState, type StepState } from '@ci/status/internal';
import { sleepUntil } from '../model/clock.js';
import type { Settings } from '../model/settings.js';

export const INTERRUPTED: Conclusion = {
  outcome: 'interrupted',
  reason: 'It was stopped before it finished',
  hint: 'Nothing is lost. The same command carries on.',
};

type Spent = Pick<Costs, 'costUsd' | 'chargedUsd' | 'isLowerBound'>;
type Caps = Pick<Settings, 'maxIterations' | 'maxCostUsd'>;

/** The cap that forbids the step's next agent call, if any does. */
export function capReached(
  run: Spent,
  step: Pick<StepState, 'stage' | 'attempts'>,
  settings: Caps,
): Conclusion | undefined {
  return isOverCostCap(run, settings) ? costCap(run, settings) : iterationCap(step, settings);
}

/**
 * The caps that the next start must raise before it can call any agent, whatever the reason that
 * this start ended.
 */
export function capsToRaise(run: Spent & Pick<RunState, 'steps'>, settings: Caps): RunOptions[] {
  const reached = run.steps.map(({ attempts }) => iterationCap({ attempts }, settings));
  if (isOverCostCap(run, settings)) reached.push(costCap(run, settings));
  return reached.flatMap((it) => it?.needs ?? []);
}

export function costCap(run: Spent, { maxCostUsd }: Caps): Conclusion {
  if (maxCostUsd === undefined) {
    const hint = 'Raise or remove --max-budget-usd in claude.args.';
    return { outcome: 'limit', reason: 'The agent used up its budget', hint };
  }
  const spent = `${run.isLowerBound ? '' : 'an estimated '}${formatCost(run)} spent`;
  const charged =
    run.chargedUsd > 0
      ? `, and ${formatUsd(run.chargedUsd)} charged for calls of unknown cost`
      : '';
  return {
    outcome: 'limit',
    reason: `Reached the cost cap of ${formatUsd(maxCostUsd)}, with ${spent}${charged}`,
    hint: 'Raise the cap to carry on. Cost counts from the last reset.',
    needs: { maxCost: Math.ceil((countedUsd(run) + maxCostUsd) * 100) / 100 },
  };
}

function isOverCostCap(run: Spent, { maxCostUsd }: Caps): boolean {
  return maxCostUsd !== undefined && countedUsd(run) >= maxCostUsd;
}

function iterationCap(
  { stage, attempts }: Pick<StepState, 'stage' | 'attempts'>,
  { maxIterations }: Caps,
): Conclusion | undefined {
  // An open attempt has been counted already, and may still be proven.
  if (maxIterations === undefined || stage || attempts < maxIterations) return undefined;
  return {
    outcome: 'limit',
    reason: `Reached the limit of ${plural(maxIterations, 'iteration')}`,
    hint: 'Raise the limit to carry on. Iterations count from the last reset.',
    needs: { maxIterations: attempts + maxIterations },
  };
}

/** The conclusion for an aborted run: that of its {@link Halt}, or else `interrupted`. */
export function conclusionOfAbort(signal: AbortSignal): Conclusion {
  return signal.reason instanceof Halt ? signal.reason.conclusion : INTERRUPTED;
}

/** Aborts with the time cap's conclusion, unless the controller has aborted by then. */
export async function abortWhenTimeIsUp(
  controller: AbortController,
  maxTimeMs: number,
): Promise<void> {
  await sleepUntil(Date.now() + maxTimeMs, controller.signal);
  controller.abort(new Halt(timeCap(maxTimeMs)));
}

export function timeCap(maxTimeMs: number): Conclusion {
  const reason = `Reached the time cap of ${formatDuration(maxTimeMs)}`;
  return {
    outcome: 'limit',
    reason,
    hint: 'The same command carries on, with the full time again.',
  };
}

/** A reason to abort a run, other than that the user has stopped it. */
export class Halt extends Error {
  readonly conclusion: Conclusion;

  constructor(conclusion: Conclusion) {
    super(conclusion.reason);
    this.conclusion = conclusion;
  }
}
