import { ask, type Branch } from '@ci/git/internal';
import { isRunsOwn } from '@ci/plan-runner/internal';
import { IterateError, plural, shellJoin } from '@ci/schema';
import { BRANCH_PREFIX } from '../branch-name.js';
import type { Connection } from '../connect/connect.js';
import { PushRefusal } from '../connect/remote.js';

/** The run's branch on the remote. It only ever moves forward from where it was last seen, by the run's own commits. */
export class RemoteBranch {
  /** Where the branch was last seen. Undefined if the remote had none. */
  tip: string | undefined;
  readonly branch: Branch;
  readonly #connection: Connection;
  readonly #base: string;
  /** Whether `tip` is only left over from a merged pull request, and is to be replaced. */
  #isLeftover: boolean;

  constructor(
    connection: Connection,
    branch: Branch,
    found: { tip?: string; isLeftover: boolean; base: string },
  ) {
    this.tip = found.tip;
    this.branch = branch;
    this.#connection = connection;
    this.#base = found.base;
    this.#isLeftover = found.isLeftover;
  }

  /** Where the branch was last seen, unless that is a leftover. */
  get seen(): string | undefined {
    return this.#isLeftover ? undefined : this.tip;
  }

  /**
   * Fetches what others have added to the branch, and returns its commit.
   * @throws IterateError if they have rewritten or deleted it.
   */
  async fetch(): Promise<string | undefined> {
    const found = await this.#connection.remote.fetch(this.branch.name);
    if (this.#isLeftover && (!found || found === this.tip)) {
      this.tip = found;
      return undefined;
    }
    if (!this.#isLeftover && (await isRewritten(this.branch, this.tip, found)))
      throw rewritten(this.branch, found);
    [this.tip, this.#isLeftover] = [found, false];
    return found;
  }

  /** @throws IterateError if the push would publish what is not the run's, or undo what someone else did. */
  async push({ base, tip }: { base: string; tip: string }): Promise<void> {
    const { branch } = this;
    if (this.tip === tip) {
      await this.fetch();
      return;
    }
    if (this.tip && !this.#isLeftover && !(await branch.isBehind(this.tip, tip)))
      throw new PushRefusal(
        `${branch.name} has other commits on the remote (fetch first)`,
        undefined,
      );
    await this.vet({ base, tip });
    await this.#connection.remote.push(tip, branch.name, this.tip).catch(async (error: unknown) => {
      if (error instanceof PushRefusal && error.hasMoved) await this.fetch();
      throw error;
    });
    [this.tip, this.#isLeftover] = [tip, false];
  }

  /** @throws IterateError if the branch has a commit that is neither the run's own nor on the remote. */
  async vet({ base, tip }: { base: string; tip: string }): Promise<void> {
    const { remote } = this.#connection;
    const heads = await remote.listHeads();
    // Another run's branch may still have what a person has taken off the base.
    const others = [...heads].filter(
      ([name]) => name === this.branch.name || !name.startsWith(BRANCH_PREFIX),
    );
    const published = [
      ...others.map(([, commit]) => commit),
      await remote.fetch(this.#base, heads),
    ];
    const beneath = await remote.listCommits([base], published);
    if (beneath.length > 0) {
      const isTakenOff = (await remote.listTakenOff(this.#base, base, published)).length > 0;
      throw await this.#unpublishedBase(beneath, { isEmpty: base === tip, isTakenOff });
    }
    const unpublished = base === tip ? [] : await remote.listCommits([tip], published);
    if (unpublished.length === 0) return;
    const [foreign] = (await this.branch.listCommits(base, tip)).filter(
      ({ commit, trailers }) => unpublished.includes(commit) && !isRunsOwn(trailers),
    );
    if (foreign)
      throw new IterateError(
        'UNPUBLISHED_COMMITS',
        `${this.branch.name} has the commit ${foreign.commit.slice(0, 12)}, which is neither the run's nor on ${remote.name}`,
        {
          hint: `If it is meant to be published, push it yourself: ${shellJoin(['git', 'push', remote.name, this.branch.name])}`,
        },
      );
  }

  async #unpublishedBase(
    commits: string[],
    { isEmpty, isTakenOff }: { isEmpty: boolean; isTakenOff: boolean },
  ): Promise<IterateError> {
    const { remote, repository } = this.#connection;
    const latest = await ask(repository.git, [
      'log',
      '-1',
      '--no-show-signature',
      '--format=%h %s',
      commits[0] ?? '',
    ]);
    const base = `${remote.name}/${this.#base}`;
    const rebase = shellJoin([
      'git',
      'rebase',
      '--onto',
      base,
      commits[0]?.slice(0, 12) ?? '',
      this.branch.name,
    ]);
    const without = isEmpty
      ? `start from ${base} without them: --base ${this.#base}`
      : `take them out with "${rebase}", switch to another branch, and add --accept-changes.`;
    const what = isTakenOff ? `someone has taken off ${base}` : `${remote.name} lacks`;
    return new IterateError(
      'UNPUBLISHED_COMMITS',
      `The pull request would publish ${plural(commits.length, 'commit')} that ${what}, the latest being ${latest}`,
      { hint: `${isTakenOff ? 'To go on,' : 'Push them first, or'} ${without}` },
    );
  }
}

/** Whether a branch that was at `seen` has lost that commit. */
export async function isRewritten(
  branch: Branch,
  seen: string | undefined,
  found: string | undefined,
): Promise<boolean> {
  return seen !== undefined && (found === undefined || !(await branch.isBehind(seen, found)));
}

export function rewritten({ name }: Branch, found: string | undefined): IterateError {
  return new IterateError(
    'CHANGES_NOT_ACCEPTED',
    `${name} was ${found ? 'rewritten' : 'deleted'} on the remote, and a push would bring back what was taken out`,
    {
      hint: `Run again with --accept-changes to ${found ? 'build on it as it is there' : 'push it again'}.`,
    },
  );
}
