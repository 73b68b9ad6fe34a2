import { type Branch, forgetWorktree, type Repository } from '@ci/git/internal';
import { type Conclusion, type EventOf } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import { hasOpenAttempt, stateOf } from '../model/event-log.js';
import type { Foundation } from '../model/integrator.js';
import { keepOwnVersions } from '../places/conflicts.js';
import type { Setup } from '../places/setup.js';
import { StepTree } from '../places/step-tree.js';
import { FileWatch } from '../protection/file-watch.js';
import { mergeIncoming } from './catch-up.js';
import type { IntegratorParts } from './parts.js';
import type { StepWorktrees } from './step-worktrees.js';

interface Parts extends Pick<IntegratorParts, 'job' | 'log' | 'protection' | 'workers'> {
  repository: Repository;
  branch: Branch;
  setup: Setup;
  tip: () => string;
}

/** Brings each step's work up to date with the branch, and keeps the journal's record of it and of its protected files. */
export class StepMerges {
  readonly #worktrees: StepWorktrees;
  readonly #parts: Parts;
  /** The keys of the steps whose worktrees a merge has left in need of the setup. */
  readonly #lackingSetup = new Set<string>();

  constructor(worktrees: StepWorktrees, parts: Parts) {
    this.#worktrees = worktrees;
    this.#parts = parts;
  }

  /** Throws if an agent changed protected files in a step's work, and the user has not accepted it. */
  async refuseUnacceptedChanges(): Promise<void> {
    const { job, log, protection } = this.#parts;
    for (const step of job.steps) {
      const { agreed, violations = [], uncheckedSteps = [] } = log.state.worktrees[step.key] ?? {};
      if (
        !agreed ||
        violations.length + uncheckedSteps.length === 0 ||
        !(await this.#worktrees.reopen(step))
      )
        continue;
      const refuse = (): Promise<void> =>
        protection.refuseUnacceptedChanges({
          folder: this.#worktrees.placeOf(step).protectedFolder,
          worktreeOf: step,
        });
      await this.#worktrees.inCheckout(step, refuse).catch(async () => {
        // The user needs a folder in which to put the files back.
        await this.#worktrees.giveWorktree(step);
        await refuse();
      });
    }
  }

  /** Gives a step the work that it had, with what has landed since, or else new files at `foundation` or the branch's tip. */
  async enter(step: Step, foundation?: Foundation): Promise<Conclusion | undefined> {
    const { log, workers, tip } = this.#parts;
    const known = log.state.worktrees[step.key];
    const kept = await this.#worktrees.reopen(step);
    if (known && !kept) {
      log.warn(
        `${known.path ? `The worktree ${known.path}` : 'Its last checkpoint'} is gone, so its work is begun again`,
        step,
      );
      if (known.path) forgetWorktree(this.#parts.repository, known.path);
    }
    const work = kept ?? (await this.#worktrees.begin(step, foundation));
    if (!work || 'outcome' in work) return work;

    if (!kept) this.#lackingSetup.delete(step.key);
    const { base } = work;
    const ahead = foundation && { from: foundation.from, of: foundation.of };
    if (!kept)
      log.record({
        type: 'step.placed',
        step: step.id,
        path: this.#worktrees.find(step)?.files.worktree.path,
        base,
        ahead,
      });
    else if (known?.pendingTree) log.record({ type: 'step.merged', step: step.id });
    if (!workers) await this.#worktrees.giveWorktree(step);
    await this.#agree(step);
    const { toMerge } = stateOf(log.state, step);
    if (toMerge && !log.state.worktrees[step.key]?.incoming) {
      const merge = await mergeIncoming(this.#parts.branch, toMerge, tip());
      await this.#switchTo(step, { ...merge, incoming: toMerge.commit, mergedWith: [] });
      return undefined;
    }
    const isFreeToMerge = kept && known?.conflicts.length === 0 && !hasOpenAttempt(log.state, step);
    if (isFreeToMerge && base !== tip()) await this.mergeTip(step, []);
    return undefined;
  }

  /** Runs the setup again if a merge has outdated it. Merged work that passes needs no agent, and so no setup. */
  async prepareForAgent(step: Step): Promise<void> {
    if (!this.#lackingSetup.delete(step.key) || !this.#worktrees.find(step)) return;
    const isIntact = await this.#isIntact(step);
    await this.#worktrees.setUpAgain(step);
    if (isIntact) await this.#agree(step);
  }

  /** A merge makes the files the agreed ones, so work that has altered a protected file is not moved. */
  async rebase(step: Step): Promise<boolean> {
    if (!(await this.#isIntact(step))) return false;
    await this.mergeTip(step, []);
    return true;
  }

  /** Merges the branch into a step's work, and returns the conflicts. */
  async mergeTip(step: Step, addedChecks: string[]): Promise<string[]> {
    const { log } = this.#parts;
    const work = this.#worktrees.workOf(step);
    await this.#worktrees.find(step)?.snapshot(`Before a merge into ${step.id}`);
    const { ahead, conflicts: open = [] } = log.state.worktrees[step.key] ?? {};
    const [tip, mergedWith] = [this.#parts.tip(), landedSince(log.state, ahead?.from ?? work.base)];
    const merge = await work.merge(work.tree, tip);
    const conflicts = [...new Set([...open, ...merge.conflicts])];
    await this.#switchTo(step, { ...merge, conflicts, mergedWith, addedChecks }, tip);
    return conflicts;
  }

  /** Replaces a step's work with the result of a merge. `tip` becomes its new base. */
  async #switchTo(
    step: Step,
    merge: Omit<EventOf<'step.merging'>, 'type' | 'time' | 'step' | 'base'>,
    tip = this.#parts.tip(),
  ): Promise<void> {
    const { log, setup } = this.#parts;
    const work = this.#worktrees.workOf(step);
    const { base } = work;
    const files = this.#worktrees.find(step)?.files;
    await keepOwnVersions(step, merge.conflicts, work);
    await files?.worktree.stage(work.tree);
    // A switch undoes what the setup has done to tracked files.
    const hasSetupEdits = files && setup.command && (await files.listUnstaged()).known.length > 0;

    log.record({ type: 'step.merging', step: step.id, base: tip, ...merge });
    await (work instanceof StepTree ? work : work.files).switchTo(merge.tree, tip);
    log.record({ type: 'step.merged', step: step.id });
    await this.#worktrees.find(step)?.snapshot(`After a merge into ${step.id}`);
    if (
      files &&
      (hasSetupEdits ||
        (await setup.isOutdated(files.worktree, base, merge.incoming ? merge.tree : tip)))
    )
      this.#lackingSetup.add(step.key);
    await this.#agree(step);
  }

  /** Inspects the step's protected files, and returns whether they are as agreed. */
  async #isIntact(step: Step): Promise<boolean> {
    const { log, protection } = this.#parts;
    const state = log.state.worktrees[step.key];
    if (!state?.agreed) return true;
    const found = await this.#worktrees.inCheckout(step, () =>
      new FileWatch(this.#worktrees.placeOf(step).protectedFolder, state).inspect(),
    );
    if (found) await protection.record(step, found);
    return found?.violations.length === 0;
  }

  async #agree(step: Step): Promise<void> {
    const { protection } = this.#parts;
    if (protection.coversFilesOf(step))
      await this.#worktrees.inCheckout(step, () =>
        protection.agree({
          folder: this.#worktrees.placeOf(step).protectedFolder,
          worktreeOf: step,
        }),
      );
  }
}

/** The keys of the steps whose commits lie between `base` and the branch's tip, oldest first. */
export function landedSince({ steps, branch }: RunState, base: string): string[] {
  const byCommit = new Map(steps.map((step) => [step.landed?.commit, step]));
  const keys: string[] = [];
  let step = byCommit.get(branch?.tip ?? '');
  while (step?.landed && step.landed.commit !== base) {
    keys.push(step.key);
    step = byCommit.get(step.landed.parent);
  }
  return keys.reverse();
}
