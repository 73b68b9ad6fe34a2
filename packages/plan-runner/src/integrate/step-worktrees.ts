import { join } from 'node:path';
import {
  type Branch,
  forgetWorktree,
  keepIgnoredWork,
  type Merge,
  migrateWorktree,
  type Repository,
  Worktree,
  WorktreeFiles,
} from '@ci/git/internal';
import { type CheckResult, type Conclusion, clip, type EventOf, listSome } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import type { RunState } from '@ci/status/internal';
import pLimit from 'p-limit';
import { commandOf } from '../model/check.js';
import { hasOpenAttempt, stateOf } from '../model/event-log.js';
import type { Foundation, StepWorks } from '../model/integrator.js';
import { adviseOnLacking } from '../model/proof.js';
import { keepOwnVersions } from '../places/conflicts.js';
import type { Setup } from '../places/setup.js';
import { StepTree, type StepTreeParts } from '../places/step-tree.js';
import { type WorktreeParts, WorktreePlace } from '../places/worktree-place.js';
import type { WorktreePool, WorktreeRequest } from '../places/worktree-pool.js';
import type { IntegratorParts } from './parts.js';

interface Parts extends Pick<IntegratorParts, 'job' | 'log' | 'protection' | 'workers' | 'signal'> {
  repository: Repository;
  branch: Branch;
  pool: WorktreePool;
  setup: Setup;
  ofPlaces: WorktreeParts;
  /** The id of the workspace's checkpoints. */
  id: string;
  tip: () => string;
}

/**
 * Holds the work of each step that has not landed, and keeps the journal's record of it up to date. The work is in a
 * worktree, or only in a {@link StepTree} if the step runs on workers.
 */
export class StepWorktrees implements StepWorks {
  /** A merge of the branch's tip that has conflicts. The next step that is given a new worktree resolves it. */
  toResolve: (Merge & { incoming: string }) | undefined;
  readonly #parts: Parts;
  readonly #places = new Map<string, WorktreePlace>();
  readonly #trees = new Map<string, StepTree>();
  readonly #ofTrees: StepTreeParts;
  /** The steps that have no worktree take turns with one. */
  readonly #inTurn = pLimit(1);

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#ofTrees = {
      ...parts,
      ...parts.ofPlaces,
      takeOut: (step, base) => this.inCheckout(step, () => this.placeOf(step).screen({ base })),
    };
  }

  find({ key }: Step): WorktreePlace | undefined {
    return this.#places.get(key);
  }

  placeOf(step: Step): WorktreePlace {
    const place = this.find(step);
    if (!place) throw new Error(`The step '${step.id}' has no worktree`);
    return place;
  }

  workOf(step: Step): StepTree | WorktreePlace {
    return this.#trees.get(step.key) ?? this.placeOf(step);
  }

  async inCheckout<Result>(step: Step, body: () => Promise<Result>): Promise<Result | undefined> {
    const tree = this.#trees.get(step.key);
    if (!tree) return body();
    return this.#inTurn(async () => {
      const place = await this.#checkOut(step, tree);
      if (!place) return undefined;
      try {
        return await body();
      } finally {
        this.#places.delete(step.key);
        this.#parts.pool.release(place.files.worktree);
        await tree.reload();
      }
    });
  }

  /** Gives a step that has no worktree one of its own, in which a person or a local agent can go on. */
  async giveWorktree(step: Step): Promise<void> {
    const tree = this.#trees.get(step.key);
    const place = tree && (await this.#inTurn(() => this.#checkOut(step, tree)));
    if (!place) return;
    this.#parts.log.record({
      type: 'step.checkedOut',
      step: step.id,
      path: place.files.worktree.path,
    });
    this.#trees.delete(step.key);
    if (this.#parts.setup.command) await this.#setUpAgain(step);
  }

  requestFor(step: Step): WorktreeRequest {
    const { job, log } = this.#parts;
    const attempt = stateOf(log.state, step).attempts + 1;
    return { key: step.key, command: commandOf(job, step, attempt, '') };
  }

  /** Throws if an agent changed protected files in a step's work, and the user has not accepted it. */
  async refuseUnacceptedChanges(): Promise<void> {
    const { job, log, protection } = this.#parts;
    for (const step of job.steps) {
      const { agreed, violations = [], uncheckedSteps = [] } = log.state.worktrees[step.key] ?? {};
      if (!agreed || violations.length + uncheckedSteps.length === 0 || !(await this.#reopen(step)))
        continue;
      const refuse = (): Promise<void> =>
        protection.refuseUnacceptedChanges({
          folder: this.placeOf(step).protectedFolder,
          worktreeOf: step,
        });
      await this.inCheckout(step, refuse).catch(async () => {
        // The user needs a folder in which to put the files back.
        await this.giveWorktree(step);
        await refuse();
      });
    }
  }

  /** Gives a step the work that it had, with what has landed since, or else new files at `foundation` or the branch's tip. */
  async enter(step: Step, foundation?: Foundation): Promise<Conclusion | undefined> {
    const { log, workers, tip } = this.#parts;
    const known = log.state.worktrees[step.key];
    const kept = await this.#reopen(step);
    if (known && !kept) {
      log.warn(
        `${known.path ? `The worktree ${known.path}` : 'Its last checkpoint'} is gone, so its work is begun again`,
        step,
      );
      if (known.path) forgetWorktree(this.#parts.repository, known.path);
    }
    const work =
      kept ??
      (await (workers ? this.#beginTree(step, foundation) : this.#takeNew(step, foundation)));
    if (!work || 'outcome' in work) return work;

    const { base } = work;
    const ahead = foundation && { from: foundation.from, of: foundation.of };
    if (!kept)
      log.record({
        type: 'step.placed',
        step: step.id,
        path: this.find(step)?.files.worktree.path,
        base,
        ahead,
      });
    else if (known?.pendingTree) log.record({ type: 'step.merged', step: step.id });
    if (!workers) await this.giveWorktree(step);
    await this.#agree(step);
    const { toResolve } = this;
    this.toResolve = undefined;
    if (toResolve && !kept) await this.#switchTo(step, { ...toResolve, mergedWith: [] });
    const isFreeToMerge = kept && known?.conflicts.length === 0 && !hasOpenAttempt(log.state, step);
    if (isFreeToMerge && base !== tip()) await this.mergeTip(step, []);
    return undefined;
  }

  /** Opens a step's own worktree if it has work, and otherwise a temporary worktree at the branch's tip. */
  async openForChecks(step: Step): Promise<Conclusion | undefined> {
    const tree = (await this.#reopen(step)) && this.#trees.get(step.key);
    if (this.find(step)) return undefined;
    const place = await (tree ? this.#checkOut(step, tree) : this.#takeNew(step));
    if (!(place instanceof WorktreePlace)) return place;
    this.#parts.pool.release(place.files.worktree);
    return undefined;
  }

  /** Merges the branch into a step's work, and returns the conflicts. */
  async mergeTip(step: Step, addedChecks: string[]): Promise<string[]> {
    const { log } = this.#parts;
    const work = this.workOf(step);
    await this.find(step)?.snapshot(`Before a merge into ${step.id}`);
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
    const work = this.workOf(step);
    const { base } = work;
    const files = this.find(step)?.files;
    await keepOwnVersions(step, merge.conflicts, work);
    await files?.worktree.stage(work.tree);
    // A switch undoes what the setup has done to tracked files.
    const hasSetupEdits = files && setup.command && (await files.listUnstaged()).known.length > 0;

    log.record({ type: 'step.merging', step: step.id, base: tip, ...merge });
    await (work instanceof StepTree ? work : work.files).switchTo(merge.tree, tip);
    log.record({ type: 'step.merged', step: step.id });
    await this.find(step)?.snapshot(`After a merge into ${step.id}`);
    if (
      files &&
      (hasSetupEdits ||
        (await setup.isOutdated(files.worktree, base, merge.incoming ? merge.tree : tip)))
    )
      await this.#setUpAgain(step);
    await this.#agree(step);
  }

  /** A failure is ignored here. The setup also runs before the step's checks, which will report it. */
  async #setUpAgain(step: Step): Promise<void> {
    const { setup, signal } = this.#parts;
    const place = this.placeOf(step);
    const { command } = this.requestFor(step);
    await place.files.trackByproducts(() => setup.run(place.files.worktree, command, { signal }));
    await place.snapshot(`After the setup of ${step.id}`);
  }

  async #agree(step: Step): Promise<void> {
    const { protection } = this.#parts;
    if (protection.coversFilesOf(step))
      await this.inCheckout(step, () =>
        protection.agree({ folder: this.placeOf(step).protectedFolder, worktreeOf: step }),
      );
  }

  /** Saves the ignored files that a landed step's commit lacks, and returns its worktree to the pool. */
  async retire(step: Step): Promise<void> {
    const { log, pool, ofPlaces } = this.#parts;
    const place = this.find(step);
    this.#trees.delete(step.key);
    if (!place) return;
    const folder = join(step.workingDir, 'ignored');
    const { paths, caveat } = keepIgnoredWork(place.root, await place.listIgnoredWork(), folder);
    if (paths.length > 0)
      log.warn(
        `Git ignores ${listSome(paths, 5)}, so the commit lacks that. See ${folder} for copies.${caveat}`,
        step,
      );
    const takenOver = await place.files.listTakenOver();
    if (takenOver.length > 0)
      log.warn(
        `The agent changed ${listSome(takenOver, 5)} after the setup had written it, so the commit holds what both wrote. Look at that before you push.`,
        step,
      );
    await ofPlaces.dependencies?.keep(step.key);
    this.#places.delete(step.key);
    pool.release(place.files.worktree);
  }

  async #takeNew(
    step: Step,
    foundation?: Foundation,
  ): Promise<WorktreePlace | Conclusion | undefined> {
    const { pool } = this.#parts;
    const prepared = await this.#unlessStopped(
      pool.take({ ...this.requestFor(step), base: foundation?.commit }),
    );
    if (!prepared) return undefined;
    const { files, failure } = prepared;
    if (!failure) return this.#open(step, files, foundation?.of);
    pool.release(files.worktree);
    return failure === 'interrupted' ? undefined : describeSetupFailure(failure);
  }

  async #beginTree(step: Step, foundation?: Foundation): Promise<StepTree> {
    const base = foundation?.commit ?? this.#parts.tip();
    const tree = await StepTree.begin(step, base, this.#ofTrees);
    this.#trees.set(step.key, tree);
    return tree;
  }

  async #checkOut(step: Step, { base, tree }: StepTree): Promise<WorktreePlace | undefined> {
    const files = await this.#unlessStopped(this.#parts.pool.takeBare({ key: step.key, base }));
    await files?.switchTo(tree, base);
    files?.markPrepared();
    return files && this.#open(step, files);
  }

  async #reopen(step: Step): Promise<StepTree | WorktreePlace | undefined> {
    const { log, repository, id } = this.#parts;
    const known = log.state.worktrees[step.key];
    const open = this.#trees.get(step.key) ?? this.find(step);
    if (!known || open) return open;
    const { path, base, pendingTree } = known;
    if (!path) {
      const tree = await StepTree.open(step, base, this.#ofTrees);
      if (pendingTree) await tree.switchTo(pendingTree, base);
      if (tree.tree) this.#trees.set(step.key, tree);
      return this.#trees.get(step.key);
    }
    const worktree = await Worktree.open(repository, path, base);
    if (!worktree) return undefined;
    const files = await WorktreeFiles.open(worktree, {
      id: `${id}-${step.key}`,
      base,
      isNew: false,
    });
    if (pendingTree) await files.switchTo(pendingTree, base);
    if (files.isFromFormat1) await migrateWorktree(files, stateOf(log.state, step));
    await files.recover();
    return this.#open(step, files);
  }

  async #open(step: Step, files: WorktreeFiles, beneath?: string[]): Promise<WorktreePlace> {
    await files.checkpoints.markOpening(() => files.take('Start'));
    const place = new WorktreePlace(step, files, this.#parts.ofPlaces, beneath);
    this.#places.set(step.key, place);
    return place;
  }

  #unlessStopped<Result>(task: Promise<Result>): Promise<Result | undefined> {
    return task.catch((error: unknown) => {
      if (this.#parts.signal.aborted) return undefined;
      throw error;
    });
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

export function describeSetupFailure({ command, ended, output, lacks }: CheckResult): Conclusion {
  const tail = clip(output.split('\n').slice(-5).join('\n'), 1000);
  return {
    outcome: 'error',
    reason: `The setup command \`${command}\` failed (${ended})${tail && `: ${tail}`}`,
    hint: lacks
      ? adviseOnLacking(lacks, 'It')
      : 'It ran in a worktree, which has only committed files. Correct --setup, and run it again.',
  };
}
