import { join } from 'node:path';
import {
  Checkpoints,
  listWorktrees,
  type Repository,
  removeIfEmpty,
  removeWorktree,
  Worktree,
} from '@ci/sandbox/internal';
import { type Conclusion, toIterateError } from '@ci/schema/internal';
import { AFTER_CHECKS } from '../engine/checks.js';
import type { Job, Step } from '../engine/job.js';
import type { Recorder } from '../engine/recorder.js';
import type { Run } from '../engine/run.js';
import type { TrackedStep } from '../engine/site.js';
import { AFTER_AGENT } from '../engine/work.js';
import { Guard } from '../terms/guard.js';
import { setUp } from './set-up.js';
import { Spares } from './spares.js';
import { makeWorktreesHome, worktreeFolderName } from './worktree-folder.js';

interface Parts {
  job: Job;
  recorder: Recorder;
  repository: Repository;
  /** The run's own, which watches the settings. */
  guard: Guard;
  /** Of the workspace's checkpoints. */
  id: string;
  tip: () => string;
}

/** The worktree in which the branch is checked as a whole. No step has this key. */
const RESULT = 'result';

/** Makes, reopens and removes the worktrees of one run. */
export class Worktrees {
  readonly #parts: Parts;
  readonly #folderName: string;
  readonly #folder: string;
  readonly #open = new Map<string, Worktree>();
  readonly #released: string[] = [];
  readonly #removals = new Map<string, Promise<void>>();
  readonly #spares = new Spares(async (key) => {
    const commit = this.#parts.tip();
    const worktree = await this.#create(key, commit);
    return { worktree, commit, checkpoints: await this.#openCheckpoints(key, worktree) };
  });
  #result: TrackedStep | undefined;
  /** Until it is removed, it serves as the branch's, and spares a checkout and a setup. */
  #lastLanded: { worktree: Worktree; placed: TrackedStep } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#folderName = worktreeFolderName(parts.job.workspace);
    this.#folder = join(makeWorktreesHome(parts.job.project, parts.repository), this.#folderName);
  }

  /** Throws if an agent changed protected files in a worktree, and the user has not accepted it. */
  async refuseUnacceptedChanges(): Promise<void> {
    const { job, recorder } = this.#parts;
    for (const step of job.steps) {
      const isGuarded = recorder.state.worktrees[step.key]?.terms !== undefined;
      const worktree = isGuarded && (await this.#reopen(step));
      if (worktree) await (await this.#place(step, worktree)).guard.refuseUnacceptedChanges();
    }
  }

  /** Gives a step the worktree that it had, or a new one at the branch's tip. */
  async enter(run: Run, step: Step): Promise<TrackedStep | Conclusion> {
    const { recorder } = this.#parts;
    const known = recorder.state.worktrees[step.key];
    const kept = await this.#reopen(step);
    if (kept) {
      if (known?.pendingTree) recorder.record({ type: 'step.merged', step: step.id });
      const placed = await this.#place(step, kept);
      await placed.guard.agree();
      return placed;
    }

    if (known)
      recorder.warn(`The worktree ${known.path} is gone, so its work is begun again`, step);
    const { worktree, checkpoints, commit } = await this.#spares.take(step.key);
    const base = this.#parts.tip();
    if (commit !== base) {
      await worktree.switchTo(base, base);
      await checkpoints.openAnew();
    }
    const placed = await this.#place(step, worktree, checkpoints);
    const failure = await setUp(run, placed);
    if (failure) return failure;
    recorder.record({ type: 'step.placed', step: step.id, path: worktree.path, base });
    await placed.guard.agree();
    return placed;
  }

  /** A step's own worktree while it has one, and otherwise one of the branch, which all share. */
  async visit(run: Run, step: Step): Promise<TrackedStep | Conclusion> {
    const { guard, tip } = this.#parts;
    const own = await this.#reopen(step);
    if (own) return { ...(await this.#place(step, own)), guard };
    if (this.#result) return { ...this.#result, ...step };
    if (this.#lastLanded) {
      const { worktree, placed } = this.#lastLanded;
      await worktree.switchTo(tip(), tip());
      this.#result = { ...placed, guard };
      return { ...this.#result, ...step };
    }

    const worktree = await this.#create(RESULT, tip());
    const checkpoints = await this.#openCheckpoints(RESULT, worktree);
    this.#result = { ...step, root: worktree.root, checkpoints, guard };
    return (await setUp(run, this.#result)) ?? this.#result;
  }

  /** Begins what no agent need wait for: removing old worktrees, and making the next. */
  tidyUp(run: Run): void {
    this.#removeReleased();
    this.#spares.stockUp(run);
  }

  of({ key }: Step): Worktree {
    const worktree = this.#open.get(key);
    if (!worktree) throw new Error(`The step '${key}' has no worktree`);
    return worktree;
  }

  /** Lets go of a landed step's worktree. It is removed once the next agent has started, or at the end. */
  retire(placed: TrackedStep): void {
    this.#lastLanded = { worktree: this.of(placed), placed };
    this.#result = undefined;
    this.#release(placed.key);
  }

  /** Removes what a crash left, and the worktrees of phases that are no longer in the plan. */
  removeUnused(): void {
    const { job, recorder, repository } = this.#parts;
    const used = new Set(job.steps.map(({ key }) => recorder.state.worktrees[key]?.path));
    for (const path of listWorktrees(repository, this.#folderName))
      if (!used.has(path)) this.#removeLater(path);
  }

  async close(): Promise<void> {
    for (const key of await this.#spares.close()) this.#release(key);
    this.#removeReleased();
    await Promise.all(this.#removals.values());
    removeIfEmpty(this.#folder);
  }

  async #create(key: string, commit: string): Promise<Worktree> {
    const name = `/${this.#folderName}/${key}`;
    if (this.#released.some((path) => path.endsWith(name))) this.#removeReleased();
    for (const [path, removal] of this.#removals) if (path.endsWith(name)) await removal;
    const worktree = await Worktree.create(this.#parts.repository, join(this.#folder, key), commit);
    this.#open.set(key, worktree);
    return worktree;
  }

  async #reopen({ key }: Step): Promise<Worktree | undefined> {
    const known = this.#parts.recorder.state.worktrees[key];
    const worktree = known && Worktree.open(this.#parts.repository, known.path);
    if (!worktree) return undefined;
    if (known.pendingTree) await worktree.switchTo(known.pendingTree, known.base);
    this.#open.set(key, worktree);
    return worktree;
  }

  async #place(step: Step, worktree: Worktree, opened?: Checkpoints): Promise<TrackedStep> {
    const { job, recorder, guard: outer } = this.#parts;
    const { root } = worktree;
    const checkpoints = opened ?? (await this.#openCheckpoints(step.key, worktree));
    const { protect } = job.settings;
    const guard = new Guard({ job, recorder, root, checkpoints, protect, within: { step, outer } });
    return { ...step, root, checkpoints, guard };
  }

  async #openCheckpoints(key: string, { root, gitDir }: Worktree): Promise<Checkpoints> {
    const { id, repository, recorder } = this.#parts;
    const storeDir = join(gitDir, 'claude-iterate');
    // What a killed runner had no time to record is the doing of whatever was running.
    const { stage } = recorder.state.steps.find((step) => step.key === key) ?? {};
    const label = stage && (stage === 'agent' ? AFTER_AGENT : AFTER_CHECKS);
    return Checkpoints.open({
      root,
      storeDir,
      id: `${id}-${key}`,
      exclude: [],
      label,
      env: repository.env,
    });
  }

  #release(key: string): void {
    const worktree = this.#open.get(key);
    this.#open.delete(key);
    if (worktree) this.#released.push(worktree.path);
  }

  #removeReleased(): void {
    this.#release(RESULT);
    this.#result = undefined;
    this.#lastLanded = undefined;
    for (const path of this.#released.splice(0)) this.#removeLater(path);
  }

  #removeLater(path: string): void {
    const { repository, recorder } = this.#parts;
    const removal = removeWorktree(repository, path).catch((error: unknown) =>
      recorder.warn(`The worktree ${path} could not be removed: ${toIterateError(error).message}`),
    );
    this.#removals.set(path, removal);
  }
}
