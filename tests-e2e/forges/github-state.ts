import { execFileSync } from 'node:child_process';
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
  comments: { id: number; body: string; user: { login: string }; created_at: string }[];
  reviews: object[];
  lines: object[];
  head?: { ref: string; sha?: string };
  base?: { ref: string };
  draft?: boolean;
  merged_at?: string;
}

/** GitHub's clock has whole seconds. */
const now = (): string => new Date().toISOString().replace(/\.\d+/, '');

/** What one repository on the GitHub fake holds, and what people do to it. */
export class GitHubState implements Omit<Site, 'port' | 'repo' | 'tokens'> {
  readonly threads: Thread[] = [];
  readonly checkRuns: { id: number; name: string; head_sha: string; log: string }[] = [];
  readonly #gitDir: string;
  #lastId = 0;

  constructor(gitDir: string) {
    this.#gitDir = gitDir;
    this.git('init', '--quiet', '--bare', '--initial-branch=main');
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
    const lists = { labels: [], events: [], comments: [], reviews: [], lines: [] };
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

  async comment(login: string, number: number, body: string): Promise<void> {
    this.thread(number).comments.push({
      id: ++this.#lastId,
      body,
      user: { login },
      created_at: now(),
    });
  }

  async review(
    login: User,
    number: number,
    { body, path, onLine }: Parameters<Site['review']>[2],
  ): Promise<void> {
    const common = { id: ++this.#lastId, user: { login } };
    this.thread(number).reviews.push({
      ...common,
      body,
      state: 'CHANGES_REQUESTED',
      submitted_at: now(),
    });
    this.thread(number).lines.push({
      ...common,
      body: onLine,
      path,
      line: 1,
      diff_hunk: '@@ -0,0 +1 @@',
      created_at: now(),
    });
  }

  async failCi(head_sha: string, name: string, output: string): Promise<void> {
    const log = `${now()} ${output}\n${now()} ##[error]Exit code 1\n${now()} Cleaning up\n`;
    this.checkRuns.push({ id: ++this.#lastId, name, head_sha, log });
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
      .map(({ number, title, body, draft }) => ({ number, title, body, isDraft: draft === true }));
  }

  async comments(number: number): Promise<string[]> {
    return this.thread(number).comments.map(({ body }) => body);
  }
}

export class Refused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}
