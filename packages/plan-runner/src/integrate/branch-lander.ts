import { digestText } from '@ci/files';
import type { Branch } from '@ci/git/internal';
import type { Step } from '@ci/schema/internal';
import { isSettled } from '@ci/status/internal';
import type { Candidate } from '../model/attempt.js';
import {
  type Checked,
  checksOf,
  checksOfResult,
  pairUp,
  recordingChecks,
  replay,
  withoutRepeats,
  withResultsOf,
} from '../model/check.js';
import { commitMessageOf } from '../model/commit-message.js';
import { stateOf, stepsOf } from '../model/event-log.js';
import type { Landing } from '../model/integrator.js';
import { matcherOfAny } from '../model/path-patterns.js';
import { failuresAmong } from '../model/proof.js';
import type { Prover } from '../places/prover.js';
import type { BranchPlan } from './branch-plan.js';
import type { ConflictLines } from './conflict-lines.js';
import type { Lander, ProvingBatch } from './landing-queue.js';
import type { QueueMember } from './next-move.js';
import type { IntegratorParts } from './parts.js';
import { landedSince, type StepMerges } from './step-merges.js';
import type { StepWorktrees } from './step-worktrees.js';
import type { WorkStack } from './work-stack.js';

/** The journal would grow with the square of a plan if each landing named all that came before it. */
const MAX_NAMED = 10;

/** A candidate in the landing queue, with the callbacks that tell its step how the landing ended. */
export interface Submission extends QueueMember {
  step: Step;
  candidate: Candidate;
  /** Gives up the step's turn, which the step that it waits for may need. */
  onWait(): void;
  resolve(landing: Landing): void;
  reject(error: unknown): void;
}

interface MergedBatch extends ProvingBatch<Submission> {
  /** For each member, the tree that holds its work and the work of all members before it. */
  trees: string[];
  checked: Checked[];
}

interface Parts extends Pick<IntegratorParts, 'job' | 'log' | 'shell' | 'protection' | 'signal'> {
  branch: Branch;
  worktrees: StepWorktrees;
  merges: StepMerges;
  stack: WorkStack;
  lines: ConflictLines<Submission>;
  prover: Prover;
  plan?: BranchPlan;
  tip: () => string;
}

/** Does the landing queue's work with git. The branch moves only to a tree on which a batch's checks have passed. */
export class BranchLander implements Lander<Submission, MergedBatch> {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async build(
    group: { members: Submission[]; halfOf?: MergedBatch },
    stack: MergedBatch[],
  ): Promise<{ batch?: MergedBatch; deferred: Submission[] }> {
    const { branch, worktrees } = this.#parts;
    const tip = await branch.treeOf(this.#parts.tip());
    const [members, trees, deferred]: [Submission[], string[], Submission[]] = [[], [], []];
    for (const member of group.members) {
      if (await this.#hold(member)) {
        member.onWait();
        continue;
      }
      await worktrees.find(member.step)?.offerDependencies();
      const onto = trees.at(-1) ?? stack.at(-1)?.trees.at(-1) ?? tip;
      const tree = await this.#merge(member, onto);
      if (tree) {
        members.push(member);
        trees.push(tree);
      } else if (onto !== tip && (await this.#merge(member, tip))) deferred.push(member);
      else await this.#sendBack(member, []);
    }
    if (members.length === 0) return { deferred };
    // Only the last tree is checked out, and so safe from the user's `git gc`.
    for (const [at, { step }] of members.slice(0, -1).entries())
      await worktrees.find(step)?.files.worktree.pin(trees[at] ?? '');
    const ahead = stack.flatMap((batch) => batch.members);
    return { batch: this.#beginProof({ members, trees, ahead, halfOf: group.halfOf }), deferred };
  }

  async land(batches: MergedBatch[]): Promise<void> {
    const { branch, log, job, worktrees } = this.#parts;
    const members = batches.flatMap((it) => it.members);
    const trees = batches.flatMap((it) => it.trees);
    const proofs = batches.flatMap((it) => it.members.map(() => it.checked));
    const from = this.#parts.tip();
    const commits: { commit: string; parent: string }[] = [];
    for (const [index, member] of members.entries()) {
      const parent = commits.at(-1)?.commit ?? from;
      const incoming = log.state.worktrees[member.step.key]?.incoming?.commit ?? [];
      const commit = await branch.commit(
        trees[index] ?? '',
        [parent, incoming].flat(),
        this.#messageOf(member),
      );
      commits.push({ commit, parent });
      log.record({ type: 'step.landing', step: member.step.id, commit, parent });
    }
    await branch.move(commits.at(-1)?.commit ?? from, from);

    for (const [index, { step, candidate }] of members.entries()) {
      const { commit = '', parent = '' } = commits[index] ?? {};
      const { base } = worktrees.workOf(step);
      const { from = base, of: beneath = [] } = log.state.worktrees[step.key]?.ahead ?? {};
      const mergedWith = landedSince(log.state, from).filter((key) => !beneath.includes(key));
      if (beneath.length > 0 ? mergedWith.length > 0 : base !== parent) {
        const merge = { base: parent, tree: trees[index] ?? '', conflicts: [], messages: [] };

        const some = { mergedWith: mergedWith.slice(0, MAX_NAMED), mergedCount: mergedWith.length };
        log.record({ type: 'step.merging', step: step.id, ...merge, ...some, isLanding: true });
        log.record({ type: 'step.merged', step: step.id });
      }
      const checks = checksOf(job, log.state, step, candidate.attempt);
      const isNews = ({ result }: Checked): boolean =>
        candidate.isUnchecked || result.tree !== candidate.tree;
      this.#record(withResultsOf(proofs[index] ?? [], checks).filter(isNews));
      log.record({ type: 'step.landed', step: step.id, commit, parent });
    }
    await Promise.all(members.map((member, index) => this.#finish(member, proofs[index] ?? [])));
  }

  async reject({ members, checked }: MergedBatch): Promise<void> {
    const { plan, worktrees, branch, tip } = this.#parts;
    const failures = failuresAmong(checked);
    for (const member of members) {
      const isUnmerged =
        (await branch.treeOf(worktrees.workOf(member.step).base)) === (await branch.treeOf(tip()));
      const conclusion = isUnmerged && plan?.explain(failures, member.step, member.candidate);
      if (conclusion) member.resolve({ kind: 'stopped', conclusion });
      else await this.#sendBack(member, failures);
    }
  }

  recall(member: Submission): void {
    member.resolve({ kind: 'unproven' });
  }

  hasRoom(): boolean {
    return this.#parts.shell.hasRoom;
  }

  abandon(member: Submission, error?: unknown): void {
    if (error === undefined) member.resolve({ kind: 'interrupted' });
    else member.reject(error);
  }

  /** Merges a candidate onto a tree. Returns the merged tree, or undefined if there are conflicts. */
  #merge({ step, candidate: { tree } }: Submission, onto: string): Promise<string | undefined> {
    const work = this.#parts.worktrees.workOf(step);
    return this.#parts.stack.put({ step, base: work.base, tree }, onto, (own, it) =>
      work.merge(own, it),
    );
  }

  #hold(member: Submission): Promise<boolean> {
    const { log, worktrees, lines } = this.#parts;
    const { step, candidate } = member;
    return lines.hold(member, async ({ tree, files }) => {
      const { touched } = stateOf(log.state, step);
      if (touched && !files.some((it) => touched.includes(it))) return false;
      const { conflicts } = await worktrees.workOf(step).merge(candidate.tree, tree);
      return conflicts.some((it) => files.includes(it));
    });
  }

  #beginProof(built: {
    members: Submission[];
    trees: string[];
    ahead: Submission[];
    halfOf?: MergedBatch;
  }): MergedBatch {
    const { job, log, prover, signal } = this.#parts;
    const { members, trees, ahead, halfOf } = built;
    const tree = trees.at(-1) ?? '';
    const included = new Set([...ahead, ...members].map(({ step }) => step.id));
    const isIn = (id: string): boolean => included.has(id) || isSettled(stateOf(log.state, { id }));
    // A check that failed in the larger batch runs on its halves too, so that the work which broke it is found.
    const suspects = new Set(
      failuresAmong(halfOf?.checked)
        .map(({ check }) => check.step)
        .filter(isIn),
    );
    const checks = withoutRepeats([
      ...stepsOf(job, log.state)
        .filter(({ id }) => suspects.has(id))
        .flatMap((it) => checksOf(job, log.state, it, stateOf(log.state, it).attempts)),
      ...members.flatMap(({ step, candidate }) =>
        checksOf(job, log.state, step, candidate.attempt),
      ),
    ]);

    const cancelled = new AbortController();
    const batch: MergedBatch = {
      members,
      trees,
      checked: [],
      status: 'proving',
      proof: Promise.resolve(),
      cancel: () => cancelled.abort(),
    };
    if (halfOf?.trees.at(-1) === tree)
      return { ...batch, checked: halfOf.checked, status: 'failed' };

    const merged = members.filter(
      ({ candidate, isUnchecked }) => isUnchecked || candidate.tree !== tree,
    );
    for (const { step } of checks.length > 0 ? merged : [])
      log.record({ type: 'step.queued', step: step.id, stage: 'checking' });
    const isLast = log.state.steps.every((it) => included.has(it.id) || isSettled(it));
    const isUnchecked = members.some((it) => it.isUnchecked);
    const request = {
      tree,
      message: members.map((member) => this.#messageOf(member)).at(-1),
      checks,
      finalChecks: isLast ? checksOfResult(job, log.state) : undefined,
      installers: [...ahead, ...members].map(({ step }) => step.key),
      isPerStep: isUnchecked,
      // Unchecked work that fails here is not rejected, but checked by itself.
      mayReuseSetup: isUnchecked && !isLast,
      // What the checks write is adopted only on a tree that no member has proven already, and only if it is not protected.
      mayAdopt: (paths: string[]) =>
        merged.length === members.length && !paths.some(this.#isProtected),
    };
    const proving = prover.prove(request, { signal, unwanted: cancelled.signal });
    batch.proof = Promise.all([proving, ...members.map(awaitEvidence)]).then(([proof, ...seen]) => {
      if (!proof) return;
      batch.checked = proof.checked;
      batch.status =
        !proof.passed || seen.includes(false)
          ? 'failed'
          : proof.tree === tree
            ? 'passed'
            : 'amended';
      if (batch.status === 'amended') batch.trees = trees.with(-1, proof.tree);
    });
    return batch;
  }

  readonly #isProtected = (path: string): boolean => {
    const { protect, freeze } = this.#parts.job.settings;
    return matcherOfAny([...protect, ...freeze])(path);
  };

  /**
   * Merges what has landed into the step's worktree, so that its agent sees the conflicts or the
   * failures there.
   */
  async #sendBack(member: Submission, failures: Checked[]): Promise<void> {
    const { job, log, merges, protection } = this.#parts;
    await awaitEvidence(member);
    const { step, candidate } = member;
    const added = failures
      .map(({ check }) => check.command)
      .filter((it) => !candidate.required.includes(it));
    const conflicts = await merges.mergeTip(step, added.map(digestText));
    if (conflicts.length > 0)
      this.#parts.lines.head(member, { tree: candidate.tree, files: conflicts });
    const checks = checksOf(job, log.state, step, candidate.attempt);
    const results = conflicts.length > 0 ? [] : failures.map(({ result }) => result);
    this.#record(pairUp(checks, results));
    await protection.record(step, { violations: [], byproducts: [] });
    const required = results.map(({ command }) => command);
    member.resolve({
      kind: 'returned',
      candidate: { ...candidate, conflicts, required, checks: results },
    });
  }

  /** A batch's results are recorded only once it is known which step they belong to. */
  #record(checked: Checked[]): void {
    replay(
      checked,
      recordingChecks((event) => this.#parts.log.record(event)),
    );
  }

  async #finish(member: Submission, checked: Checked[]): Promise<void> {
    const { worktrees, protection, log } = this.#parts;
    await worktrees.retire(member.step);
    if (log.state.uncheckedSteps.includes(member.step.id)) await protection.record(member.step);
    const checks = member.isUnchecked ? checked.map(({ result }) => result) : undefined;
    member.resolve({ kind: 'landed', checks });
  }

  #messageOf({ step, candidate }: Submission): string {
    const { log, job } = this.#parts;
    return log.clean(commitMessageOf(step, candidate, job.settings.commit));
  }
}

/** Gives a member its evidence, once its cross runs have ended. Returns false if its work is in doubt. */
async function awaitEvidence(member: Submission): Promise<boolean> {
  const seen = await (member.candidate.pending ?? member.candidate);
  member.candidate = seen ?? member.candidate;
  return seen !== undefined;
}
