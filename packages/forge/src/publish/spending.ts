import { existsSync } from 'node:fs';
import type { RunOptions } from '@ci/schema';
import { type Project, readSnapshot, workspacePath } from '@ci/workspace/internal';

/** The least cap there is. A call that is given it ends after one request. */
const LEAST_CAP_USD = 0.000_001;

/** What a run's work has cost in clones that are gone, as after each job of CI. Its cap must count that too. */
export class Spending {
  readonly #elsewhereUsd: number;
  readonly #project: Project;

  /** `totalUsd` is what our comments on the forge say. */
  constructor(project: Project, name: string, totalUsd = 0) {
    const path = workspacePath(project, name);
    const run = existsSync(path) ? readSnapshot({ name, path }).run : undefined;
    // A reset is how the user begins the count again.
    const wasReset = run?.start !== undefined && !run.begun;
    this.#project = project;
    this.#elsewhereUsd = wasReset ? 0 : Math.max(0, totalUsd - (run?.costUsd ?? 0));
  }

  /** The options, with the cost cap lowered to what is left of it. */
  limit(options: RunOptions = {}): RunOptions {
    const { maxCost = this.#project.config.maxCost } = options;
    if (maxCost === undefined || this.#elsewhereUsd === 0) return options;
    return { ...options, maxCost: Math.max(maxCost - this.#elsewhereUsd, LEAST_CAP_USD) };
  }

  total({ costUsd }: { costUsd: number }): number {
    return Number((this.#elsewhereUsd + costUsd).toFixed(6));
  }
}
