import { join } from 'node:path';
import {
  type Branch,
  keepIgnoredWork,
  migrateWorktree,
  type Repository,
  Worktree,
  WorktreeFiles,
} from '@ci/git/internal';
import { type CheckResult, type Conclusion, clip, listSome } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import pLimit from 'p-limit';
import { commandOf } from '../model/check.js';
import { stateOf } from '../model/event-log.js';
import type { Foundation, StepWorks } from '../model/integrator.js';
import { adviseOnLacking } from '../model/proof.js';
import type { Setup } from '../places/setup.js';
import { StepTree, type StepTreeParts } from '../places/step-tree.js';
import { type WorktreeParts, WorktreePlace } from '../places/worktree-place.js';
import type { WorktreePool, WorktreeRequest } from '../places/worktree-pool.js';
import type { IntegratorParts } from './parts.js';

interface Parts extends Pick<IntegratorParts, 'job' | 'log' | 'workers' | 'signal'> {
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
 * Holds the work of each step that has not landed. The work is in a worktree,
 * or only in a {@link StepTree} if the step runs on workers.
 */
export class StepWorktrees implements StepWorks {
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
    if (this.#parts.setup.command) await this.setUpAgain(step);
  }

  requestFor(step: Step): WorktreeRequest {
    const { job, log } = this.#parts;
    const attempt = stateOf(log.state, step).attempts + 1;
    return { key: step.key, command: commandOf(job, step, attempt, '') };
  }

  /** Opens a step's own worktree if it has work, and otherwise a temporary worktree at the branch's tip. */
  async openForChecks(step: Step): Promise<Conclusion | undefined> {
    const tree = (await this.reopen(step)) && this.#trees.get(step.key);
    if (this.find(step)) return undefined;
    const place = await (tree ? this.#checkOut(step, tree) : this.#takeNew(step));
    if (!(place instanceof WorktreePlace)) return place;
    this.#parts.pool.release(place.files.worktree);
    return undefined;
  }

  /** A failure is ignored here. The setup also runs before the step's checks, which will report it. */
  async setUpAgain(step: Step): Promise<void> {
    const { setup, signal } = this.#parts;
    const place = this.placeOf(step);
    const { command } = this.requestFor(step);
    await place.files.trackByproducts(() => setup.run(place.files.worktree, command, { signal }));
    await place.snapshot(`After the setup of ${step.id}`);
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

  /** Gives up a step's worktree, if it has one. Its checkpoints remain. */
  async discard(step: Step): Promise<void> {
    const { log, pool } = this.#parts;
    if (!log.state.worktrees[step.key]) return;
    await this.reopen(step);
    const place = this.find(step);
    log.record({ type: 'step.discarded', step: step.id });
    this.#places.delete(step.key);
    if (place) pool.release(place.files.worktree);
  }

  /** Gives a step new files, at `foundation` or the branch's tip. Returns a conclusion if the setup fails. */
  begin(
    step: Step,
    foundation?: Foundation,
  ): Promise<StepTree | WorktreePlace | Conclusion | undefined> {
    return this.#parts.workers
      ? this.#beginTree(step, foundation)
      : this.#takeNew(step, foundation);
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

  /** The work that the journal says the step has. Undefined if it has none, or that is gone. */
  async reopen(step: Step): Promise<StepTree | WorktreePlace | undefined> {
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

export function describeSetupFailure({ command, ended, output, lacks }: CheckResult): Conclusion {
  // Package managers end with notices and stack frames, which would crowd the error out.
  const lines = output
    .split('\n')
    .filter((it) => !/^\s*(npm (notice|warn)|at .*:\d+\)?$|$)/.test(it));
  const tail = clip(lines.slice(-5).join('\n'), 1000);
  return {
    outcome: 'error',
    reason: `The setup command \`${command}\` failed (${ended})${tail && `: ${tail}`}`,
    hint: lacks
      ? adviseOnLacking(lacks, 'It')
      : 'It ran in a worktree, which has only committed files. Correct --setup, and run it again.',
  };
}
