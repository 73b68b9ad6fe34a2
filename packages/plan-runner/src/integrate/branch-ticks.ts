import { type Repository, TreeFile } from '@ci/sandbox/internal';
import { type Conclusion, IterateError } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import type { EventLog } from '../model/event-log.js';
import type { FailedCheck } from '../model/integrator.js';
import type { Ticker } from '../model/job.js';
import type { Step } from '../model/step.js';

/** Ticks a step in the tree that its work has been merged into, so that no two ticks are ever merged. */
export class BranchTicks {
  readonly #ticker: Ticker;
  readonly #file: TreeFile;
  readonly #log: EventLog;

  constructor(ticker: Ticker, repository: Repository, log: EventLog) {
    this.#ticker = ticker;
    this.#file = new TreeFile(repository, ticker.file);
    this.#log = log;
  }

  /** @throws IterateError if the commit that the work builds on has no plan with these steps in it. */
  async refuseIfUncommitted(commit: string, steps: Step[]): Promise<void> {
    if (this.#tick(await this.#file.read(commit), steps) !== undefined) return;
    throw new IterateError(
      'INVALID_OPTION',
      `--tick marks ${this.#ticker.file} on the branch, which lacks that file or some of its steps`,
      { hint: 'Commit the file before the run begins, or leave out --tick.' },
    );
  }

  /** Takes out the marks that an agent has made, if they are all that it changed in the plan. */
  async withoutAgentsTicks(tree: string, base: string): Promise<string> {
    const [now, before] = await Promise.all([this.#file.read(tree), this.#file.read(base)]);
    if (!now || !before || now.equals(before)) return tree;
    return this.#tick(now) === this.#tick(before) ? this.#file.write(tree, before) : tree;
  }

  async withTick(tree: string, step: Step): Promise<string> {
    const ticked = this.#tick(await this.#file.read(tree), [step]);
    if (ticked !== undefined) return this.#file.write(tree, Buffer.from(ticked));
    this.#log.warn(`${step.heading} is not ticked: ${this.#ticker.file} no longer has it`);
    return tree;
  }

  /** For work that was merged with nothing, a check that passed on it and fails now has failed for the tick. No agent can mend that. */
  explain(failures: FailedCheck[], { checks }: Candidate): Conclusion | undefined {
    const broken = failures.find(({ check }) =>
      checks.some(({ command, passed }) => passed && command === check.command),
    );
    return (
      broken && {
        outcome: 'blocked',
        reason: `The check \`${broken.check.command}\` passes on the work, and fails once ${this.#ticker.file} is ticked`,
        hint: 'Have the check pass over that file, or do without ticks.',
        needs: { tick: false },
      }
    );
  }

  #tick(content: Buffer | undefined, steps?: Step[]): string | undefined {
    try {
      return content && this.#ticker.tick(content, steps);
    } catch (error) {
      if (error instanceof IterateError) return undefined;
      throw error;
    }
  }
}
