import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, vi } from 'vitest';
import { findFreePort } from '../free-port.js';
import { LABEL, type Site, type User } from './site.js';

const PROGRAM = [
  process.env.GITEA_BIN ?? '',
  ...(process.env.PATH ?? '').split(delimiter).map((it) => join(it, 'gitea')),
].find(existsSync);

export const hasGitea = PROGRAM !== undefined;

const NOBODY = 65_534;

interface Server {
  port: number;
  tokens: Site['tokens'];
}

/** Starts a real Gitea on loopback for the tests of one file. Gives a way to make each its own repository. */
export function useGitea(): (options?: { inOrganisation: boolean }) => Promise<Site> {
  let server: Server;
  let stop = async (): Promise<void> => {};
  beforeAll(async () => {
    ({ server, stop } = await startGitea());
  }, 120_000);
  afterAll(() => stop());
  return (options) => createSite(server, options?.inOrganisation);
}

async function startGitea(): Promise<{ server: Server; stop: () => Promise<void> }> {
  const port = await findFreePort();
  const folder = mkdtempSync(join(tmpdir(), 'iterate-gitea-'));
  // Gitea refuses to run as root.
  const ids = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const name = ids ? 'nobody' : userInfo().username;
  const settings = {
    server: {
      HTTP_ADDR: '127.0.0.1',
      HTTP_PORT: port,
      ROOT_URL: `http://127.0.0.1:${port}/`,
      DISABLE_SSH: true,
      OFFLINE_MODE: true,
    },
    database: { DB_TYPE: 'sqlite3', SQLITE_JOURNAL_MODE: 'WAL' },
    security: { INSTALL_LOCK: true },
    // Small pages, so that every list is paged.
    api: { MAX_RESPONSE_ITEMS: 2 },
    'cron.update_checker': { ENABLED: false },
    actions: { ENABLED: false },
    indexer: { ISSUE_INDEXER_TYPE: 'db' },
  };
  const sections = Object.entries(settings).flatMap(([section, keys]) => [
    `[${section}]`,
    ...Object.entries(keys).map((it) => it.join(' = ')),
  ]);
  const config = join(folder, 'app.ini');
  writeFileSync(
    config,
    [`RUN_USER = ${name}`, `WORK_PATH = ${folder}`, ...sections, ''].join('\n'),
  );
  if (ids) for (const path of [folder, config]) chownSync(path, NOBODY, NOBODY);

  const options = {
    ...ids,
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USER: name },
  };
  const gitea = (...args: string[]): string =>
    execFileSync(PROGRAM ?? '', ['--config', config, ...args], {
      ...options,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const addUser = (user: User, ...flags: string[]): string => {
    const account = [
      '--username',
      user,
      '--email',
      `${user}@example.invalid`,
      '--random-password',
      '--must-change-password=false',
    ];
    const said = gitea(
      'admin',
      'user',
      'create',
      ...account,
      '--access-token',
      '--access-token-scopes',
      'all',
      ...flags,
    );
    return /\b[\da-f]{40}\b/.exec(said)?.[0] ?? '';
  };
  gitea('migrate');
  const tokens = {
    owner: addUser('owner', '--admin'),
    writer: addUser('writer'),
    stranger: addUser('stranger'),
  };
  const child = spawn(PROGRAM ?? '', ['--config', config, 'web'], { ...options, stdio: 'ignore' });
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/api/v1/version`), {
    timeout: 60_000,
    interval: 100,
  });
  async function stop(): Promise<void> {
    if (child.kill('SIGKILL')) await once(child, 'exit');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  return { server: { port, tokens }, stop };
}

async function createSite({ port, tokens }: Server, inOrganisation = false): Promise<Site> {
  const owner = inOrganisation ? 'company' : 'owner';
  const name = `repo-${crypto.randomUUID().slice(0, 8)}`;
  async function call<Reply = void>(user: User, route: string, body?: object): Promise<Reply> {
    const [method, path = ''] = route.split(' ');
    const url = `http://127.0.0.1:${port}/api/v1${path.startsWith('/') ? path : `/repos/${owner}/${name}/${path}`}`;
    const headers = { authorization: `token ${tokens[user]}`, 'content-type': 'application/json' };
    const reply = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${route}: ${reply.status} ${text}`);
    return (text && JSON.parse(text)) as Reply;
  }
  if (inOrganisation) {
    await call('owner', 'POST /orgs', { username: owner });
    const units = ['repo.code', 'repo.issues', 'repo.pulls'];
    const team = await call<{ id: number }>('owner', `POST /orgs/${owner}/teams`, {
      name: 'readers',
      permission: 'read',
      includes_all_repositories: true,
      units,
    });
    await call('owner', `PUT /teams/${team.id}/members/stranger`);
  }
  const repos = inOrganisation ? `/orgs/${owner}/repos` : '/user/repos';
  await call('owner', `POST ${repos}`, { name, default_branch: 'main' });
  await call('owner', 'PUT collaborators/writer', { permission: 'write' });
  const { id } = await call<{ id: number }>('owner', 'POST labels', {
    name: LABEL,
    color: '#ffffff',
  });
  return {
    port,
    tokens,
    repo: `${owner}/${name}`,
    openIssue: async (user, title, body) =>
      (await call<{ number: number }>(user, 'POST issues', { title, body })).number,
    editIssue: (user, number, body) => call(user, `PATCH issues/${number}`, { body }),
    label: (number, isOn = true) =>
      isOn
        ? call('owner', `POST issues/${number}/labels`, { labels: [id] })
        : call('owner', `DELETE issues/${number}/labels/${id}`),
    close: (number) => call('owner', `PATCH issues/${number}`, { state: 'closed' }),
    reopen: (number) => call('owner', `PATCH issues/${number}`, { state: 'open' }),
    dependOn: (number, index) =>
      call('owner', `POST issues/${number}/dependencies`, { owner, repo: name, index }),
    async editPull(number, { title, body, isDraft }) {
      const old = await call<{ title: string }>('owner', `GET pulls/${number}`);
      await call('owner', `PATCH pulls/${number}`, {
        title: `${isDraft ? 'WIP: ' : ''}${title ?? old.title}`,
        body,
      });
    },
    comment: (user, number, body) => call(user, `POST issues/${number}/comments`, { body }),
    review: (user, number, { body, path, onLine, approves }) =>
      call(user, `POST pulls/${number}/reviews`, {
        event: approves ? 'APPROVED' : 'REQUEST_CHANGES',
        body,
        comments: [{ path, new_position: 1, body: onLine }],
      }),
    failCi: (commit, context, description) =>
      call('owner', `POST statuses/${commit}`, { state: 'failure', context, description }),
    // It refuses while it is still finding out whether there are conflicts.
    squash: (number) =>
      vi.waitFor(() => call('owner', `POST pulls/${number}/merge`, { Do: 'squash' }), {
        timeout: 30_000,
        interval: 300,
      }),
    async pulls() {
      const pulls = await call<
        { number: number; title: string; body: string; draft: boolean; base: { ref: string } }[]
      >('owner', 'GET pulls?state=all&sort=oldest');
      return pulls.map(({ number, title, body, draft, base }) => ({
        number,
        title,
        body,
        base: base.ref,
        isDraft: draft,
      }));
    },
    comments: async (number) =>
      (await call<{ body: string }[]>('owner', `GET issues/${number}/comments`)).map(
        ({ body }) => body,
      ),
  };
}
