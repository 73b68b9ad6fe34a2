import { join } from 'node:path';
import {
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
import { commandOf } from '../model/check.js';
import { hasOpenAttempt, stateOf } from '../model/event-log.js';
import { adviseOnLacking } from '../model/proof.js';
import { keepOwnVersions } from '../places/conflicts.js';
import type { Setup } from '../places/setup.js';
import { type WorktreeParts, WorktreePlace } from '../places/worktree-place.js';
import type { WorktreePool, WorktreeRequest } from '../places/worktree-pool.js';
import type { IntegratorParts } from './parts.js';

interface Parts extends Pick<IntegratorParts, 'job' | 'log' | 'protection' | 'signal'> {
  repository: Repository;
  pool: WorktreePool;
  setup: Setup;
  ofPlaces: WorktreeParts;
  /** The id of the workspace's checkpoints. */
  id: string;
  tip: () => string;
}

/** Manages the worktree of each step that has not landed, and keeps the journal's record of it up to date. */
export class StepWorktrees {
  /** A merge of the branch's tip that has conflicts. The next step that is given a new worktree resolves it. */
  toResolve: (Merge & { incoming: string }) | undefined;
  readonly #parts: Parts;
  readonly #places = new Map<string, WorktreePlace>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  find({ key }: Step): WorktreePlace | undefined {
    return this.#places.get(key);
  }

  placeOf(step: Step): WorktreePlace {
    const place = this.find(step);
    if (!place) throw new Error(`The step '${step.id}' has no worktree`);
    return place;
  }

  requestFor(step: Step): WorktreeRequest {
    const { job, log } = this.#parts;
    const attempt = stateOf(log.state, step).attempts + 1;
    return { key: step.key, command: commandOf(job, step, attempt, '') };
  }

  /** Throws if an agent changed protected files in a worktree, and the user has not accepted it. */
  async refuseUnacceptedChanges(): Promise<void> {
    const { job, log, protection } = this.#parts;
    for (const step of job.steps.filter(({ key }) => log.state.worktrees[key]?.agreed)) {
      const folder = (await this.#reopen(step))?.protectedFolder;
      if (folder) await protection.refuseUnacceptedChanges({ folder, worktreeOf: step });
    }
  }

  /** Gives a step the worktree that it had, with what has landed since, or a new one at the branch's tip. */
  async enter(step: Step): Promise<Conclusion | undefined> {
    const { log, protection, tip } = this.#parts;
    const known = log.state.worktrees[step.key];
    const kept = await this.#reopen(step);
    if (known && !kept) {
      log.warn(`The worktree ${known.path} is gone, so its work is begun again`, step);
      forgetWorktree(this.#parts.repository, known.path);
    }
    const place = kept ?? (await this.#takeNew(step));
    if (!(place instanceof WorktreePlace)) return place;

    const { worktree, base } = place.files;
    if (!kept) log.record({ type: 'step.placed', step: step.id, path: worktree.path, base });
    else if (known?.pendingTree) log.record({ type: 'step.merged', step: step.id });
    await protection.agree({ folder: place.protectedFolder, worktreeOf: step });
    const { toResolve } = this;
    this.toResolve = undefined;
    if (toResolve && !kept) await this.#switchTo(step, { ...toResolve, mergedWith: [] });
    const isFreeToMerge = kept && known?.conflicts.length === 0 && !hasOpenAttempt(log.state, step);
    if (isFreeToMerge && base !== tip()) await this.mergeTip(step, []);
    return undefined;
  }

  /** Opens a step's own worktree if it has one, and otherwise a temporary worktree at the branch's tip. */
  async openForChecks(step: Step): Promise<Conclusion | undefined> {
    const kept = await this.#reopen(step);
    const place = kept ?? (await this.#takeNew(step));
    if (!(place instanceof WorktreePlace)) return place;
    if (!kept) this.#parts.pool.release(place.files.worktree);
    return undefined;
  }

  /** Merges the branch into a step's files, and returns the conflicts. */
  async mergeTip(step: Step, addedChecks: string[]): Promise<string[]> {
    const { log, tip } = this.#parts;
    const place = this.placeOf(step);
    await place.snapshot(`Before a merge into ${step.id}`);
    const merge = await place.merge(place.tree, tip());
    const mergedWith = landedSince(log.state, place.files.base);
    await this.#switchTo(step, { ...merge, mergedWith, addedChecks });
    return merge.conflicts;
  }

  /** Replaces a step's files with the result of a merge. The branch's tip becomes their new base. */
  async #switchTo(
    step: Step,
    merge: Omit<EventOf<'step.merging'>, 'type' | 'time' | 'step' | 'base'>,
  ): Promise<void> {
    const { log, setup, protection, signal } = this.#parts;
    const place = this.placeOf(step);
    const { files, protectedFolder: folder } = place;
    const [base, tip] = [files.base, this.#parts.tip()];
    await keepOwnVersions(step, merge.conflicts, folder);
    await files.worktree.stage(place.tree);
    // A switch undoes what the setup has done to tracked files.
    const hasSetupEdits = setup.command && (await files.listUnstaged()).known.length > 0;

    log.record({ type: 'step.merging', step: step.id, base: tip, ...merge });
    await files.switchTo(merge.tree, tip);
    log.record({ type: 'step.merged', step: step.id });
    await place.snapshot(`After a merge into ${step.id}`);
    if (
      hasSetupEdits ||
      (await setup.isOutdated(files.worktree, base, merge.incoming ? merge.tree : tip))
    ) {
      // A failure is ignored here. The setup also runs before the step's checks, which will report it.
      const { command } = this.requestFor(step);
      await files.trackByproducts(() => setup.run(files.worktree, command, { signal }));
      await place.snapshot(`After the setup of ${step.id}`);
    }
    await protection.agree({ folder, worktreeOf: step });
  }

  /** Saves the ignored files that a landed step's commit lacks, and returns its worktree to the pool. */
  async retire(step: Step): Promise<void> {
    const { log, pool, ofPlaces } = this.#parts;
    const place = this.placeOf(step);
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

  async #takeNew(step: Step): Promise<WorktreePlace | Conclusion | undefined> {
    const { pool, signal } = this.#parts;
    const prepared = await pool.take(this.requestFor(step)).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!prepared) return undefined;
    const { files, failure } = prepared;
    if (!failure) return this.#open(step, files);
    pool.release(files.worktree);
    return failure === 'interrupted' ? undefined : describeSetupFailure(failure);
  }

  async #reopen(step: Step): Promise<WorktreePlace | undefined> {
    const { log, repository, id } = this.#parts;
    const known = log.state.worktrees[step.key];
    const worktree =
      known && !this.find(step) && (await Worktree.open(repository, known.path, known.base));
    if (!worktree) return this.find(step);
    const { base, pendingTree } = known;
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

  async #open(step: Step, files: WorktreeFiles): Promise<WorktreePlace> {
    await files.checkpoints.markOpening(() => files.take('Start'));
    const place = new WorktreePlace(step, files, this.#parts.ofPlaces);
    this.#places.set(step.key, place);
    return place;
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
