import type { Branch } from '@ci/git/internal';
import { listSome } from '@ci/schema';
import type { Claimed, Foundation } from '../model/integrator.js';
import type { StepWork } from '../model/place.js';
import type { BranchPlan } from './branch-plan.js';
import type { IntegratorParts } from './parts.js';
import type { StepWorktrees } from './step-worktrees.js';

interface Parts extends Pick<IntegratorParts, 'log'> {
  branch: Branch;
  worktrees: StepWorktrees;
  plan?: BranchPlan;
  tip: () => string;
}

/** Puts steps' work one upon another, as it would land. */
export class WorkStack {
  readonly #parts: Parts;
  /** The steps that start together have the same foundation. */
  #last: { key: string; foundation: Promise<Foundation | undefined> } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The tree that `onto` becomes if that work lands on it, or undefined if they conflict. */
  async put(
    { step, base, tree }: Omit<Claimed, 'attempt'>,
    onto: string,
    merge: StepWork['merge'],
  ): Promise<string | undefined> {
    const { branch, plan, log } = this.#parts;
    // What a merge brings in is not the agent's doing.
    const begunWith = log.state.worktrees[step.key]?.incoming?.tree ?? base;
    const own = (await plan?.withoutAgentsMarks(tree, begunWith, step)) ?? tree;
    const merged =
      (await branch.treeOf(base)) === onto ? { tree: own, conflicts: [] } : await merge(own, onto);
    if (merged.conflicts.length > 0) return undefined;
    return plan ? plan.withTick(merged.tree, step) : merged.tree;
  }

  /** Puts claims on the branch's tip, in a commit that is on no branch. Returns undefined if they conflict. */
  buildFoundation(claims: Claimed[]): Promise<Foundation | undefined> {
    const from = this.#parts.tip();
    const key = [from, ...claims.map(({ step, tree }) => step.key + tree)].join();
    if (this.#last?.key !== key) this.#last = { key, foundation: this.#build(from, claims) };
    return this.#last.foundation;
  }

  async #build(from: string, claims: Claimed[]): Promise<Foundation | undefined> {
    const { branch, worktrees } = this.#parts;
    if (claims.length === 0) return undefined;
    let tree: string | undefined = await branch.treeOf(from);
    for (const claim of claims) {
      // The step that is built on these needs the dependencies that their agents have installed.
      worktrees
        .find(claim.step)
        ?.offerDependencies()
        .catch(() => undefined);
      tree = await this.put(claim, tree, (own, onto) => branch.replay(claim.base, own, onto));
      if (!tree) return undefined;
    }
    const message = `Unproven work of ${listSome(
      claims.map(({ step }) => step.heading ?? step.id),
      5,
    )}\n`;
    const commit = await branch.commit(tree, [from], this.#parts.log.clean(message), false);
    return { commit, from, of: claims.map(({ step }) => step.key) };
  }
}
