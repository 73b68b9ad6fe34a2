import { type Branch, findBranchTip, type Merge, type Repository } from '@ci/git/internal';
import { listSome } from '@ci/schema';
import type { Incoming } from '@ci/schema/internal';
import { isFollowUp, mergeMessageOf } from '../model/commit-message.js';
import { stepsOf } from '../model/event-log.js';
import type { FurtherWork } from '../model/job.js';
import type { Prover } from '../places/prover.js';
import type { IntegratorParts } from './parts.js';
import { proveTree } from './prove-branch.js';

/** Once a start has given agents this many merges, it ignores newer commits of the base, which may never stop moving. */
const MAX_RESOLUTIONS = 3;

/** Keeps the run's branch up to date with its base, and with what others have pushed to it. */
export class CatchUp {
  readonly #branch: Branch;
  readonly #prover: Prover;
  readonly #repository: Repository;
  readonly #parts: IntegratorParts;
  #base: Incoming | undefined;
  #resolutions = 0;

  constructor(
    places: { branch: Branch; prover: Prover; repository: Repository },
    parts: IntegratorParts,
  ) {
    this.#branch = places.branch;
    this.#prover = places.prover;
    this.#repository = places.repository;
    this.#parts = parts;
  }

  /** Merges each incoming commit. If one conflicts or breaks a check, the branch stays, and an agent gets the merge. */
  async run(): Promise<FurtherWork | undefined> {
    const listed = await this.#listIncoming();
    if (this.#resolutions < MAX_RESOLUTIONS) this.#base = listed.find(({ isBase }) => isBase);
    for (const incoming of [...listed.filter(({ isBase }) => !isBase), this.#base ?? []].flat()) {
      const reason = await this.#merge(incoming);
      if (!reason) continue;
      this.#resolutions += 1;
      return { reason, incoming };
    }
    return (await this.#lacksReview())
      ? { reason: 'the branch has commits that no review has seen' }
      : undefined;
  }

  async #listIncoming(): Promise<Incoming[]> {
    const { job, log, upstream } = this.#parts;
    const { sync, forgeRemote } = job.settings;
    if (upstream) return upstream.listIncoming(sync);
    const { baseBranch: name, base = '' } = log.state.branch ?? {};
    if (!sync || !name) return [];
    // The repository's own record of the user's branch is from when it was opened.
    const commit = await findBranchTip(
      { ...this.#repository, branch: undefined },
      name,
      forgeRemote,
    );
    if (!commit || commit === base) return [];
    return [
      {
        commit,
        name,
        isBase: true,
        rewrittenFrom: (await this.#branch.isBehind(base, commit)) ? undefined : base,
      },
    ];
  }

  /** Returns why an agent must make the merge, if one must. */
  async #merge(incoming: Incoming): Promise<string | undefined> {
    const { commit, name, isBase } = incoming;
    const { log, upstream } = this.#parts;
    const branch = this.#branch;
    const { base = '', tip = '', baseBranch } = log.state.branch ?? {};
    if (commit === base || (commit === tip && !isBase)) return undefined;
    let next = tip;
    if (await branch.isBehind(commit, tip)) {
      if (!isBase || (await branch.isBehind(commit, base))) return undefined;
    } else if (await branch.isBehind(tip, commit)) next = commit;
    else {
      const { tree, conflicts } = await mergeIncoming(branch, incoming, tip);
      if (conflicts.length > 0) return `it conflicts with ${name} in ${listSome(conflicts, 5)}`;
      // The push says what to do about commits that someone has taken off the base.
      if (upstream && isBase && !(await branch.isBehind(base, commit))) return undefined;
      const failures = await proveTree(tree, this.#prover, this.#parts);
      if (!failures) return undefined;
      if (failures[0])
        return `the check \`${failures[0].check.command}\` fails once ${name} is merged in`;
      next = await branch.commit(tree, [tip, commit], mergeMessageOf(name));
    }
    if (next !== tip) await branch.move(next, tip);
    const merged = next === tip ? undefined : name;
    log.record({
      type: 'branch.opened',
      name: branch.name,
      base: isBase ? commit : base,
      tip: next,
      baseBranch,
      merged,
    });
    return undefined;
  }

  /** Whether a run that is to be reviewed, and is published, has others' commits on top of its latest work. */
  async #lacksReview(): Promise<boolean> {
    const { job, log, upstream } = this.#parts;
    const { base = '', tip = '' } = log.state.branch ?? {};
    const landed = new Set(log.state.steps.flatMap((it) => it.landed?.commit ?? []));
    const isReviewed = stepsOf(job, log.state).some(({ policy, added }) => policy.verify && !added);
    if (!upstream || !isReviewed || landed.size === 0 || landed.has(tip)) return false;
    const own = await this.#branch.listCommits(base, tip);
    const last = own.findLast(({ commit }) => landed.has(commit))?.commit ?? base;
    const later = new Set((await this.#branch.listCommits(last, tip)).map(({ commit }) => commit));
    return own.some(({ commit, trailers }) => later.has(commit) && !isFollowUp(trailers));
  }
}

export async function mergeIncoming(
  branch: Branch,
  { commit, rewrittenFrom }: Incoming,
  tip: string,
): Promise<Merge> {
  return rewrittenFrom
    ? branch.replay(rewrittenFrom, await branch.treeOf(tip), commit)
    : branch.merge(commit, tip);
}
