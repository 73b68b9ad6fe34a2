import { existsSync } from 'node:fs';
import type { PreparedRun, RunResult } from '@ci/plan-runner';
import { formatUsd } from '@ci/schema';
import { type Project } from '@ci/workspace';
import { readSnapshot, workspacePath } from '@ci/workspace/internal';

/**
 * Tracks what a run's work has cost in other clones, such as those of earlier CI jobs. The cost cap
 * must count that too.
 */
export class Spending {
  readonly elsewhereUsd: number;

  /** `totalUsd` is the cost in all clones, according to our comments on the forge. */
  constructor(project: Project, name: string, totalUsd = 0) {
    const path = workspacePath(project, name);
    const run = existsSync(path) ? readSnapshot({ name, path }).run : undefined;
    // A reset starts the count again from zero.
    const wasReset = run?.start !== undefined && !run.begun;

    this.elsewhereUsd = wasReset ? 0 : Math.max(0, totalUsd - (run?.costUsd ?? 0));
  }

  /**
   * The result of a run that may not start, because other clones have spent its whole cap.
   * Otherwise undefined.
   */
  findRefusal({ settings }: PreparedRun): RunResult | undefined {
    const maxCost = settings.maxCost.value;
    if (!maxCost || this.elsewhereUsd < maxCost) return undefined;
    return {
      outcome: 'limit',
      reason: `Reached the cost cap of ${formatUsd(maxCost)}, with an estimated ${formatUsd(this.elsewhereUsd)} spent in other clones`,
      hint: 'Raise the cap to carry on.',
      costUsd: 0,
      verified: false,
    };
  }

  total({ costUsd }: { costUsd: number }): number {
    return Number((this.elsewhereUsd + costUsd).toFixed(6));
  }
}
