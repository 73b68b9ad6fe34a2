import { errorCode, IterateError, toIterateError } from '@ci/schema';
import * as z from 'zod/mini';
import type { Advice, Forge, Issue } from '../forge.js';
import { type Api } from './api.js';
import { orElse } from './refusal.js';
import { Outage } from './retry.js';
import {
  commentSchema,
  issueSchema,
  login,
  pullSchema,
  repositorySchema,
  toComment,
  toIssue,
  toPullRequest,
} from './schemas.js';

export const REPO = '/repos/{owner}/{repo}';

const permissionSchema = z.object({ permission: z.string() });

/**
 * The calls that are the same on both forges. `page` holds the parameters that ask for this forge's
 * largest pages.
 */
export function commonCalls(
  api: Api,
  page: object,
): Pick<Forge, 'readIssue' | 'listComments' | 'putComment' | 'listOpenPullRequests'> {
  const listComments: Forge['listComments'] = async (number) =>
    (
      await api.list(`GET ${REPO}/issues/{number}/comments`, { number, ...page }, commentSchema)
    ).map((it) => toComment('comment', it));
  return {
    listComments,

    listOpenPullRequests: async () =>
      (await api.list(`GET ${REPO}/pulls`, { state: 'open', ...page }, pullSchema))
        .filter(({ head, base }) => head.repo?.id === base.repo?.id)
        .map(toPullRequest),

    async readIssue(number) {
      const issue = await api
        .call(`GET ${REPO}/issues/{number}`, { number }, issueSchema)
        .catch(orElse([404, 410], undefined));
      if (issue && !issue.pull_request) return toIssue(issue);
      const problem = issue
        ? `#${number} is a pull request, and not an issue`
        : `${api.options.repo} has no issue #${number}`;
      throw new IterateError('ISSUE_NOT_FOUND', problem, {
        hint: "Give an issue's number, or check forge.repo.",
      });
    },

    putComment: (number, body, isIt) =>
      api.retryOnOutage(async () => {
        for (const comment of await listComments(number)) {
          if (!(await isIt(comment))) continue;
          const id = comment.id.replace('comment-', '');
          if (comment.body !== body)
            await api.call(`PATCH ${REPO}/issues/comments/{id}`, { id, body }, z.unknown());
          return;
        }
        await api.call(`POST ${REPO}/issues/{number}/comments`, { number, body }, z.unknown());
      }),
  };
}

/**
 * Checks the token's rights. With `mayLackScope`, it also requests an impossible pull request, to
 * learn whether the token may open any.
 */
export async function checkAccess(
  api: Api,
  { mayLackScope }: { mayLackScope: boolean },
): ReturnType<Forge['checkAccess']> {
  const {
    default_branch: defaultBranch,
    archived,
    permissions,
    has_pull_requests: hasPulls,
  } = await api.retryOnOutage(async () => {
    const repository = await api.call(`GET ${REPO}`, {}, repositorySchema);
    // The forge redirects a renamed or transferred repository, but finds its pull requests only by the new owner.
    api.options.repo = repository.full_name || api.options.repo;
    // Gitea takes a moment to notice a first push, and accepts no pull requests until then.
    if (repository.empty) throw new Outage(`${api.options.repo} has no commits`);
    return repository;
  });
  const user = await api.call('GET /user', {}, login).catch(orElse([403], undefined));
  // An app's token has no user, and the repository's `permissions` do not reflect what it may do.
  if (archived || (user && permissions?.push === false))
    throw new IterateError(
      'FORGE_REFUSED',
      `${user} may not push to ${api.options.repo}${archived ? ', which is archived' : ''}`,
      {
        hint: 'Use the token of someone who has write access.',
      },
    );
  if (hasPulls === false)
    throw new IterateError('FORGE_REFUSED', `${api.options.repo} has pull requests turned off`, {
      hint: "Turn them on in the repository's settings.",
    });
  const empty = { title: 'A test of rights', head: defaultBranch, base: defaultBranch };
  if (mayLackScope)
    await api.retryOnOutage(() =>
      api
        .call(`POST ${REPO}/pulls`, empty, z.unknown())
        .catch(orElse([400, 404, 409, 422], undefined)),
    );
  return { user, defaultBranch };
}

export async function hasWritePermission(api: Api, user: string): Promise<boolean> {
  const { permission } = await api
    .call(`GET ${REPO}/collaborators/{user}/permission`, { user }, permissionSchema)
    .catch(orElse([404], { permission: 'none' }));
  return ['write', 'maintain', 'admin', 'owner'].includes(permission);
}

/**
 * The open issues with a label. They are filtered again here, because GitHub lists pull requests
 * too, and Gitea lists every issue if the label does not exist.
 */
export async function listLabelled(api: Api, label: string, parameters: object): Promise<Issue[]> {
  const listed = await api.list(
    `GET ${REPO}/issues`,
    { state: 'open', labels: label, ...parameters },
    issueSchema,
  );
  return listed
    .filter((it) => !it.pull_request)
    .map(toIssue)
    .filter(({ labels }) => labels.some((it) => isSameName(it, label)))
    .sort((a, b) => a.number - b.number);
}

export function isSameName(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}

/** Whether issues are on, and the token may write to them. It asks for an issue with no title, which no forge makes. */
export async function examineIssues(api: Api): Promise<Advice[]> {
  const { has_issues: hasIssues } = await api.call(`GET ${REPO}`, {}, repositorySchema);
  if (hasIssues === false)
    return [
      {
        problem: `${api.options.repo} has issues turned off`,
        remedy: "To work on issues, turn them on in the repository's settings.",
      },
    ];
  return api
    .retryOnOutage(() => api.call(`POST ${REPO}/issues`, { title: '' }, z.unknown()))
    .catch(orElse([400, 422], undefined))
    .then(() => [], adviseOn('The token may not write to issues'));
}

/** Returns a `catch` handler that turns a refusal into advice. */
export function adviseOn(problem: string): (error: unknown) => Advice[] {
  return (error) => {
    if (errorCode(error) !== 'FORGE_REFUSED') throw error;
    return [{ problem, remedy: toIterateError(error).hint }];
  };
}

const blockerSchema = z.object({ number: z.number(), state: z.string(), html_url: z.string() });

/** The open issues that a route lists. A forge on which dependencies are off or unknown has none. */
export async function listOpenBlockers(
  api: Api,
  route: string,
  parameters: object,
): Promise<string[]> {
  const all = await api.list(route, { ...parameters }, blockerSchema).catch(orElse([404], []));
  return all
    .filter(({ state }) => state === 'open')
    .map(({ number, html_url: url }) => {
      const repo = url.split('/').slice(-4, -2).join('/');
      return `${isSameName(repo, api.options.repo) ? '' : repo}#${number}`;
    });
}

export async function listNames(api: Api, route: string, parameters: object): Promise<string[]> {
  return (await api.list(route, { ...parameters }, z.object({ name: z.string() }))).map(
    ({ name }) => name,
  );
}
