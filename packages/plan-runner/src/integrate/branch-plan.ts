import { type Repository, TreeFile } from '@ci/git/internal';
import { type Conclusion, IterateError } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { Candidate } from '../model/attempt.js';
import type { Checked } from '../model/check.js';
import { type EventLog, stateOf } from '../model/event-log.js';
import { invalidOption } from '../model/invalid-option.js';
import type { PlanFile } from '../model/job.js';
import { explainBrokenByTick } from './tick-failure.js';

/**
 * The plan file on the run's branch. A step is ticked after its work has been merged, so two ticks
 * never conflict.
 */
export class BranchPlan {
  readonly #plan: PlanFile;
  readonly #file: TreeFile;
  readonly #log: EventLog;
  /** The keys of the steps whose edits to the plan have been dropped. */
  readonly #overruled = new Set<string>();

  constructor(plan: PlanFile, repository: Repository, log: EventLog) {
    this.#plan = plan;
    this.#file = new TreeFile(repository, plan.path);
    this.#log = log;
  }

  /**
   * @throws IterateError if steps are to be ticked, but the plan in that commit is missing or lacks
   * one of them.
   */
  async refuseIfUncommitted(commit: string, steps: Step[]): Promise<void> {
    if (!this.#plan.isTicked || this.#tick(await this.#file.read(commit), steps) !== undefined)
      return;
    throw invalidOption(
      `--tick marks ${this.#plan.path} on the branch, which lacks that file or some of its steps`,
      'Commit the file before the run begins, or leave out --tick.',
    );
  }

  /**
   * Drops an agent's edit of the plan from its work, if the edit weakens the plan or only adds
   * ticks that the runner would add.
   */
  async withoutAgentsMarks(tree: string, base: string, step: Step): Promise<string> {
    const { path, isTicked, weakens } = this.#plan;
    if (stateOf(this.#log.state, step).touched?.includes(path) === false) return tree;
    const [now, before] = await Promise.all([this.#file.read(tree), this.#file.read(base)]);
    if (!now || !before || now.equals(before) || before.includes('\n<<<<<<< ')) return tree;
    const isWeaker = weakens(before, now, step);
    if (!isWeaker && !(isTicked && this.#tick(now) === this.#tick(before))) return tree;
    if (isWeaker && !this.#overruled.has(step.key))
      this.#log.warn(
        `The edit of ${path} by ${step.heading} does not land: it marks or removes other steps, or removes a check`,
      );
    this.#overruled.add(step.key);
    return this.#file.write(tree, before);
  }

  async withTick(tree: string, step: Step): Promise<string> {
    if (!this.#plan.isTicked || step.added) return tree;
    const ticked = this.#tick(await this.#file.read(tree), [step]);
    if (ticked !== undefined) return this.#file.write(tree, Buffer.from(ticked));
    this.#log.warn(`${step.heading} is not ticked: ${this.#plan.path} no longer has it`);
    return tree;
  }

  /**
   * Explains a check that passed on the candidate and fails on landing. Call it only for work that
   * was merged with nothing, since the cause must then be the runner's own change to the plan.
   */
  explain(failures: Checked[], step: Step, { checks }: Candidate): Conclusion | undefined {
    const broken = failures.find(({ check }) =>
      checks.some(({ command, passed }) => passed && command === check.command),
    );
    const { path, isTicked } = this.#plan;
    if (broken && isTicked) return explainBrokenByTick(broken.check.command, path);
    if (!broken || !this.#overruled.has(step.key)) return undefined;
    return {
      outcome: 'blocked',
      reason: `The check \`${broken.check.command}\` passes on the work, and fails without its edit of ${path}`,
      hint: 'Have the check pass over that file.',
    };
  }

  #tick(content: Buffer | undefined, steps?: Step[]): string | undefined {
    try {
      return content && this.#plan.tick(content, steps);
    } catch (error) {
      if (error instanceof IterateError) return undefined;
      throw error;
    }
  }
}
