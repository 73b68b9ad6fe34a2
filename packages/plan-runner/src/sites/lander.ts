import type { Branch } from '@ci/sandbox/internal';
import { listSome } from '@ci/schema/internal';
import { nameOf, type WorktreeState } from '@ci/status/internal';
import pLimit from 'p-limit';
import { AFTER_CHECKS, runChecks } from '../engine/checks.js';
import { describeProof, findShortfalls } from '../engine/proof.js';
import type { Recorder } from '../engine/recorder.js';
import type { Run } from '../engine/run.js';
import type { TrackedStep } from '../engine/site.js';
import { AFTER_AGENT } from '../engine/work.js';
import type { Opening } from './branch-opening.js';
import { findUnresolved, keepOwnVersions } from './conflicts.js';
import { flattenNestedRepositories } from './nested-repositories.js';
import { AFTER_SETUP, setUp } from './set-up.js';
import type { Worktrees } from './worktrees.js';

/** Brings proven work onto the branch, one step at a time. What lands is what was last checked. */
export class Lander {
  readonly #branch: Branch;
  readonly #worktrees: Worktrees;
  readonly #recorder: Recorder;
  readonly #inTurn = pLimit(1);
  #tip: string;

  constructor(parts: {
    branch: Branch;
    worktrees: Worktrees;
    recorder: Recorder;
    opening: Opening;
  }) {
    this.#branch = parts.branch;
    this.#worktrees = parts.worktrees;
    this.#recorder = parts.recorder;
    this.#tip = parts.opening.tip;
  }

  get tip(): string {
    return this.#tip;
  }

  /** Gives a step that is about to get an agent what has landed since it last had one. */
  async catchUp(run: Run, step: TrackedStep): Promise<void> {
    const { base, conflicts } = this.#stateOf(step);
    if (base === this.#tip || conflicts.length > 0 || run.stateOf(step).stage) return;
    await flattenNestedRepositories(run, step, this.#worktrees.of(step));
    await this.#merge(step, await this.#snapshot(run, step));
    await this.#showMerge(step);
  }

  /** Runs the checks, unless conflicts are still open. Gives false if they were cut short. */
  async check(run: Run, step: TrackedStep): Promise<boolean> {
    const { conflicts: earlier, isSetupStale } = this.#stateOf(step);
    if (earlier.length > 0 && !(await this.#areResolved(run, step))) return true;
    if (!(await runChecks(run, step))) return false;
    const passed = run.stateOf(step).results.every((result) => result.passed);
    if (passed || !isSetupStale || !run.settings.setup) return true;

    // What was merged in may need something installed, which is no fault of this step's.
    const failure = await step.guard.aroundChecks(step, () => setUp(run, step));
    return failure ? !run.signal.aborted : runChecks(run, step);
  }

  async land(run: Run, step: TrackedStep): Promise<undefined> {
    await flattenNestedRepositories(run, step, this.#worktrees.of(step));
    const own = await this.#snapshot(run, step);
    await this.#inTurn(async () => {
      const tree = this.#stateOf(step).base === this.#tip ? own : await this.#prove(run, step, own);
      if (tree) await this.#commit(run, step, tree);
    });
  }

  async #areResolved(run: Run, step: TrackedStep): Promise<boolean> {
    const { base, conflicts: earlier } = this.#stateOf(step);
    const { touched, report } = run.stateOf(step);
    // The markers may have been moved to another file.
    const conflicts = await findUnresolved(
      step,
      [...new Set([...earlier, ...(touched ?? [])])],
      base,
    );
    this.#recorder.record({ type: 'conflicts.checked', step: step.id, conflicts });
    const untouched = earlier.filter((path) => !report?.files.includes(path));
    if (conflicts.length === 0 && untouched.length > 0)
      this.#recorder.warn(
        `The agent left ${listSome(untouched, 5)} as git's merge had it. Look at that before you merge.`,
        step,
      );
    return conflicts.length === 0;
  }

  /** Gives the tree of the work merged with the branch, if that passes the checks. */
  async #prove(run: Run, step: TrackedStep, own: string): Promise<string | undefined> {
    if (run.signal.aborted) return undefined;
    const merged = await this.#merge(step, own);
    const isClean = this.#stateOf(step).conflicts.length === 0;
    if (isClean && run.checksOf(step).length === 0) return merged;
    await this.#showMerge(step);
    const checkpoint = step.checkpoints.latest;
    if (!isClean || !(await this.check(run, step))) return undefined;
    if (findShortfalls(run.state, run.stateOf(step)).length > 0) return undefined;
    // A check may have rewritten the work, as a formatter does.
    return step.checkpoints.latest === checkpoint ? merged : this.#snapshot(run, step);
  }

  async #merge(step: TrackedStep, own: string): Promise<string> {
    const { base } = this.#stateOf(step);
    const tip = this.#tip;
    const mergedWith = this.#landedSince(base);
    const merge = await this.#worktrees.of(step).merge(base, own, tip);
    await keepOwnVersions(step, merge.conflicts, own);
    this.#recorder.record({ type: 'step.merging', step: step.id, base: tip, mergedWith, ...merge });
    return merge.tree;
  }

  /** Puts the merge into the worktree's files. */
  async #showMerge(step: TrackedStep): Promise<void> {
    const { pendingTree = '', base } = this.#stateOf(step);
    await this.#worktrees.of(step).switchTo(pendingTree, base);
    this.#recorder.record({ type: 'step.merged', step: step.id });
    await step.guard.agree(await step.checkpoints.take(`After a merge into ${step.id}`));
  }

  async #commit(run: Run, step: TrackedStep, tree: string): Promise<void> {
    const state = run.stateOf(step);
    const parent = this.#tip;
    const paragraphs = [nameOf(state), state.report?.summary, `${describeProof(state)}.`];
    const commit = await this.#branch.commit(
      tree,
      parent,
      `${paragraphs.filter(Boolean).join('\n\n')}\n`,
    );
    this.#recorder.record({ type: 'step.landing', step: step.id, commit });
    await this.#branch.move(commit, parent);
    this.#tip = commit;
    this.#recorder.record({ type: 'step.landed', step: step.id, commit, parent });
    this.#worktrees.retire(step);
  }

  /** The step's work, less what only its setup wrote, and the files that only its checks made. */
  async #snapshot(run: Run, step: TrackedStep): Promise<string> {
    const { checkpoints } = step;
    const written = [
      ...(run.settings.setup ? await checkpoints.changedIn(AFTER_SETUP) : []),
      // A lock file or generated code that a check has brought up to date is part of what passed.
      ...(run.checksOf(step).length > 0
        ? await checkpoints.changedIn(AFTER_CHECKS, { onlyAdded: true })
        : []),
    ];
    const work = new Set(written.length > 0 ? await checkpoints.changedIn(AFTER_AGENT) : []);
    const byproducts = written.filter((path) => !work.has(path));
    return this.#worktrees.of(step).snapshot(this.#stateOf(step).base, byproducts);
  }

  /** The keys of the steps whose commits lie between `base` and the tip, oldest first. */
  #landedSince(base: string): string[] {
    const byCommit = new Map(this.#recorder.state.steps.map((it) => [it.landed?.commit, it]));
    const keys: string[] = [];
    for (
      let it = byCommit.get(this.#tip);
      it?.landed && it.landed.commit !== base;
      it = byCommit.get(it.landed.parent)
    )
      keys.unshift(it.key);
    return keys;
  }

  #stateOf({ key }: TrackedStep): WorktreeState {
    const state = this.#recorder.state.worktrees[key];
    if (!state) throw new Error(`The journal has no worktree for '${key}'`);
    return state;
  }
}
