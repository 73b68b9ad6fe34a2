import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTokens, PRE_RECEIVE } from './github-tokens.js';
import { LABEL, type Site, type User } from './site.js';

/** An issue, or with `head` a pull request. Fields are named as GitHub names them. */
export interface Thread {
  number: number;
  title: string;
  body: string;
  user: { login: string };
  state: 'open' | 'closed';
  labels: { name: string }[];
  updated_at: string;
  lastEditedAt: string | null;
  events: object[];
  comments: {
    id: number;
    body: string;
    user: { login: string; type: string };
    created_at: string;
  }[];
  reviews: object[];
  lines: { id: number; isResolved?: boolean }[];
  blockers: number[];
  head?: { ref: string; sha?: string };
  base?: { ref: string };
  draft?: boolean;
  merged_at?: string;
}

/** A job of CI. Without a `workflow`, it is another app's check run. Jobs with one `run` belong to one run of that workflow. */
export interface Job {
  id: number;
  name: string;
  head_sha: string;
  log: string;
  conclusion: string;
  workflow?: number;
  run?: number;
  annotation?: string;
}

const userOf = (login: string) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

/** GitHub's clock has whole seconds. */
const now = (): string => new Date().toISOString().replace(/\.\d+/, '');

/** What one repository on the GitHub fake holds, and what people do to it. */
export class GitHubState implements Omit<Site, 'port' | 'repo' | 'tokens'> {
  readonly threads: Thread[] = [];
  readonly jobs: Job[] = [];
  readonly known = createTokens();
  /** The repository's present name. Its first name, `owner/repo`, then redirects to it. */
  name = 'owner/repo';
  /** As in a new repository, this is off. */
  actionsMayOpenPulls = false;
  /** Whether that setting is checked only once a pull request has been found valid. GitHub does not document the order. */
  validatesFirst = false;
  rules: string[] = [];
  /** How many of the next GraphQL requests meet a rate limit. */
  graphLimits = 0;
  /** Small, so that every list is paged. */
  pageSize = 2;
  /** The requests that count towards the rate limit: all but those answered with 304. */
  readonly counted: string[] = [];
  /** How many requests of any kind there have been, by route. */
  readonly asked: Record<string, number> = {};
  readonly #gitDir: string;
  #lastId = 0;

  constructor(gitDir: string) {
    this.#gitDir = gitDir;
    this.git('init', '--quiet', '--bare', '--initial-branch=main');
    writeFileSync(join(gitDir, 'hooks/pre-receive'), PRE_RECEIVE, { mode: 0o755 });
  }

  /** Turns on a ruleset that refuses every push to a run's branch, or turns it off. */
  restrictPushes(isOn = true): void {
    this.rules = isOn ? ['update'] : [];
    if (isOn) writeFileSync(join(this.#gitDir, 'ruleset'), '');
    else rmSync(join(this.#gitDir, 'ruleset'));
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=forge', '-c', 'user.email=forge@localhost'];
    return execFileSync('git', [...identity, ...args], {
      env: { PATH: process.env.PATH, GIT_DIR: this.#gitDir },
      encoding: 'utf8',
    }).trim();
  }

  tipOf(branch = ''): string {
    return this.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`);
  }

  thread(number: number | string | undefined): Thread {
    const thread = this.threads[Number(number) - 1];
    if (!thread) throw new Refused(404, 'Not Found');
    return thread;
  }

  add(login: string, fields: Pick<Thread, 'title' | 'body'> & Partial<Thread>): Thread {
    const lists = { labels: [], events: [], comments: [], reviews: [], lines: [], blockers: [] };
    const number = this.threads.length + 1;
    this.threads.push({
      number,
      user: { login },
      state: 'open',
      updated_at: now(),
      lastEditedAt: null,
      ...lists,
      ...fields,
    });
    return this.thread(number);
  }

  async openIssue(user: User, title: string, body: string): Promise<number> {
    return this.add(user, { title, body }).number;
  }

  async editIssue(_user: User, number: number, body: string): Promise<void> {
    Object.assign(this.thread(number), { body, lastEditedAt: now(), updated_at: now() });
  }

  async label(number: number, isOn = true): Promise<void> {
    const label = { name: LABEL };
    this.thread(number).labels = isOn ? [label] : [];
    this.thread(number).events.push({
      event: isOn ? 'labeled' : 'unlabeled',
      label,
      actor: { login: 'owner' },
      created_at: now(),
    });
  }

  async close(number: number): Promise<void> {
    this.thread(number).state = 'closed';
  }

  async reopen(number: number): Promise<void> {
    this.touch(number).state = 'open';
    this.thread(number).events.push({
      event: 'reopened',
      actor: { login: 'owner' },
      created_at: now(),
    });
  }

  async dependOn(number: number, blocker: number): Promise<void> {
    this.thread(number).blockers.push(blocker);
  }

  async editPull(
    number: number,
    { isDraft, ...fields }: Parameters<Site['editPull']>[1],
  ): Promise<void> {
    Object.assign(this.touch(number), fields, isDraft && { draft: true });
  }

  touch(number: number | string): Thread {
    return Object.assign(this.thread(number), { updated_at: now() });
  }

  async comment(login: string, number: number, body: string): Promise<void> {
    this.touch(number).comments.push({
      id: ++this.#lastId,
      body,
      user: userOf(login),
      created_at: now(),
    });
  }

  async review(
    login: string,
    number: number,
    {
      body,
      path,
      onLine,
      approves,
      ...line
    }: Parameters<Site['review']>[2] & {
      isPending?: boolean;
      isResolved?: boolean;
      in_reply_to_id?: number;
    },
  ): Promise<void> {
    const common = { id: ++this.#lastId, user: userOf(login) };
    this.touch(number).reviews.push({
      ...common,
      body,
      state: line.isPending ? 'PENDING' : approves ? 'APPROVED' : 'CHANGES_REQUESTED',
      submitted_at: now(),
    });
    const onReview = {
      ...common,
      ...line,
      pull_request_review_id: common.id,
      body: onLine,
      path,
      line: 1,
      diff_hunk: '@@ -0,0 +1 @@',
      created_at: now(),
    };
    this.thread(number).lines.push(onReview);
  }

  async failCi(
    head_sha: string,
    name: string,
    output: string,
    more: Partial<Job> = {},
  ): Promise<void> {
    const log = `${now()} ${output}\n${now()} ##[error]Exit code 1\n${now()} Cleaning up\n`;
    const id = ++this.#lastId;
    this.jobs.push({
      id,
      name,
      head_sha,
      log,
      conclusion: 'failure',
      workflow: 1,
      run: id,
      ...more,
    });
  }

  async squash(number: number): Promise<void> {
    const pull = this.thread(number);
    const head = { ref: pull.head?.ref ?? '', sha: this.tipOf(pull.head?.ref) };
    const tree = this.git('merge-tree', '--write-tree', 'main', head.sha);
    this.git(
      'update-ref',
      'refs/heads/main',
      this.git('commit-tree', '-p', 'main', '-m', pull.title, tree),
    );
    Object.assign(pull, { head, state: 'closed', merged_at: now() });
    const closed = /^Closes #(\d+)/.exec(pull.body)?.[1];
    if (closed) await this.close(Number(closed));
  }

  async pulls(): ReturnType<Site['pulls']> {
    return this.threads
      .filter(({ head }) => head)
      .map(({ number, title, body, draft, base }) => ({
        number,
        title,
        body,
        base: base?.ref ?? '',
        isDraft: draft === true,
      }));
  }

  async comments(number: number): Promise<string[]> {
    return this.thread(number).comments.map(({ body }) => body);
  }
}

export class Refused extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(status: number, message: string, headers = {}) {
    super(message);
    this.headers = headers;
    this.status = status;
  }
}
