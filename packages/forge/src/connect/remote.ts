import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ask, FETCH, type Repository } from '@ci/git/internal';
import { FORGE_TOKEN } from '@ci/plan-runner/internal';
import { errorCode, IterateError, toIterateError } from '@ci/schema';
import pLimit from 'p-limit';
import { Outage, type RetryPolicy, withRetries } from '../api/retry.js';

const TIMEOUT_MS = 10 * 60_000;

/** Matches git's message when the remote was reached and refused the request. */
const REFUSED =
  /rejected|denied|declined|authentication failed|could not read username|not found|error: 40[134]|host key/i;

/** Prints each commit that the ref $1 has had. A reflog lists where each change led, and not where the first began. */
const FORMER_TIPS = `
  tips=$(git log --walk-reflogs --no-show-signature --format=%H "$1" -- 2>/dev/null) || true
  echo "$tips"
  git rev-parse --quiet --verify "$1@{$(printf %s "$tips" | grep -c .)}" 2>/dev/null || true
`;

/** The remote was reached, and refused. */
export class PushRefusal extends IterateError {
  /** Whether the branch had only moved meanwhile. */
  readonly hasMoved: boolean;

  constructor(message: string, cause: unknown) {
    const hasMoved =
      /fetch first|non-fast-forward|stale info|cannot lock ref|incorrect old value/.test(message);
    const hint = hasMoved
      ? 'Someone has pushed to the branch meanwhile. The same command merges that, and proves the result.'
      : /without `workflows?`/.test(message)
        ? "The work changes a workflow. Use a token that has the right to workflows, which Actions' own never has."
        : /repository rule/i.test(message)
          ? "A ruleset forbids the push. Change it, or let the token bypass it, in the repository's Settings under Rules."
          : 'See that the token, or your SSH key, may push that branch. Then run the same command again.';
    super('PUSH_REFUSED', message, { hint, cause });
    this.hasMoved = hasMoved;
  }
}

/** The git remote that points at the forge's repository. */
export class Remote {
  readonly name: string;
  readonly #repository: Repository;
  /** Two fetches of one branch would fail on each other's lock. */
  readonly #inTurn = pLimit(1);
  readonly #settings: string[];
  readonly #retryPolicy: RetryPolicy;

  /**
   * The token is in the repository's environment. A credential helper gives it to git for the
   * forge's host alone, so that it never appears in git's arguments.
   */
  constructor(
    repository: Repository,
    name: string,
    forge: { url: string; retryPolicy: RetryPolicy },
  ) {
    const key = `credential.${new URL(forge.url).origin}.helper`;
    const helper = `!answer() { echo username=x-access-token; echo "password=$${FORGE_TOKEN}"; }; answer`;
    this.name = name;
    this.#repository = repository;
    this.#settings = [
      `${key}=`,
      `${key}=${helper}`,
      'http.lowSpeedLimit=1',
      'http.lowSpeedTime=60',
    ].flatMap((it) => ['-c', it]);
    this.#retryPolicy = forge.retryPolicy;
  }

  /** The commit of each of the remote's branches, or of the one that is named. */
  async listHeads(only?: string): Promise<Map<string, string>> {
    const listed = await this.#run([
      'ls-remote',
      '--heads',
      this.name,
      ...(only ? [`refs/heads/${only}`] : []),
    ]);
    const rows = listed.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm);
    return new Map(Array.from(rows, ([, commit = '', name = '']) => [name, commit]));
  }

  /** Fetches a branch, and gives its commit, or undefined if the remote has no such branch. `heads` saves asking which it has. */
  async fetch(branch: string, heads?: Map<string, string>): Promise<string | undefined> {
    const { git, commonDir } = this.#repository;
    const [ref, tracking] = [`refs/heads/${branch}`, `refs/remotes/${this.name}/${branch}`];
    const tip = (heads ?? (await this.listHeads(branch))).get(branch);
    // CI makes shallow clones, in which two branches seem to have nothing in common.
    const isShallow = existsSync(join(commonDir, 'shallow'));
    const known = (): Promise<string | undefined> =>
      ask(git, ['rev-parse', '--verify', '--quiet', tracking]);
    if (!tip || (!isShallow && tip === (await known()))) return tip;
    await this.#run([
      ...FETCH,
      ...(isShallow ? ['--unshallow'] : []),
      this.name,
      `+${ref}:${tracking}`,
    ]);
    return known();
  }

  /**
   * The commits of `commit` that this clone has seen on one of the remote's branches, and that none of `kept` has.
   * The latest comes first.
   */
  async listTakenOff(
    branch: string,
    commit: string,
    kept: (string | undefined)[],
  ): Promise<string[]> {
    const tracking = `refs/remotes/${this.name}/${branch}`;
    const former = (await ask(this.#repository.git, [tracking], { script: FORMER_TIPS })) ?? '';
    const once = new Set(await this.listCommits([tracking, ...former.split('\n')], kept));
    return once.size > 0
      ? (await this.listCommits([commit], kept)).filter((it) => once.has(it))
      : [];
  }

  /** The commits that one of `tips` has and none of `except` has. Those that this clone lacks are passed over. */
  async listCommits(tips: string[], except: (string | undefined)[]): Promise<string[]> {
    const lines = [...tips, ...except.map((it) => it && `^${it}`)].filter(Boolean);
    const input = Buffer.from(`${lines.join('\n')}\n`);
    const listed = await this.#repository.git(
      ['rev-list', '--ignore-missing', '--topo-order', '--stdin'],
      { input },
    );
    return listed.toString().split('\n').filter(Boolean);
  }

  /** Pushes one commit, and no tag or other ref, but only if the branch is still at `expected`, or still absent. */
  async push(commit: string, branch: string, expected = ''): Promise<void> {
    const ref = `refs/heads/${branch}`;
    // Git LFS would upload its files from a hook, and no hook runs here.
    if (existsSync(join(this.#repository.commonDir, 'lfs/objects')))
      await this.#run(['lfs', 'push', this.name, commit]);
    await this.#push([`--force-with-lease=${ref}:${expected}`, this.name, `${commit}:${ref}`]);
  }

  /** @throws IterateError if the remote would refuse a push to this branch. */
  async checkPush(branch: string): Promise<void> {
    await this.#push([
      '--dry-run',
      '--force',
      this.name,
      `${this.#repository.head}:refs/heads/${branch}`,
    ]);
  }

  #push(args: string[]): Promise<string> {
    return this.#run([
      '-c',
      `remote.${this.name}.mirror=false`,
      'push',
      '--no-follow-tags',
      '--recurse-submodules=no',
      ...args,
    ]);
  }

  #run(args: string[]): Promise<string> {
    const { git } = this.#repository;
    return withRetries(this.#retryPolicy, async () => {
      try {
        return (
          await this.#inTurn(() =>
            git([...this.#settings, ...args], { signal: AbortSignal.timeout(TIMEOUT_MS) }),
          )
        ).toString();
      } catch (cause) {
        if (errorCode(cause) !== 'GIT_FAILED') throw cause;
        const gitMessage = toIterateError(cause)
          .message.replace(/^git \S+ failed: |^hint:.*/gm, '')
          .trim();
        if (!REFUSED.test(gitMessage))
          throw new Outage(`The remote ${this.name} cannot be reached: ${gitMessage}`);
        throw new PushRefusal(`The remote ${this.name} refuses: ${gitMessage}`, cause);
      }
    });
  }
}
