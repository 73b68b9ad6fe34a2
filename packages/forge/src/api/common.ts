import { IterateError } from '@ci/schema';
import * as z from 'zod/mini';
import type { Forge, Issue } from '../forge.js';
import { type Api, orElse } from './api.js';
import { Outage } from './retry.js';
import {
  commentSchema,
  issueSchema,
  login,
  repositorySchema,
  toComment,
  toIssue,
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
): Pick<Forge, 'readIssue' | 'listComments' | 'putComment'> {
  const listComments: Forge['listComments'] = async (number) =>
    (
      await api.list(`GET ${REPO}/issues/{number}/comments`, { number, ...page }, commentSchema)
    ).map((it) => toComment('comment', it));
  return {
    listComments,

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
  } = await api.retryOnOutage(async () => {
    const repository = await api.call(`GET ${REPO}`, {}, repositorySchema);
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
    .filter(({ labels }) => labels.some((it) => isSameLabel(it, label)))
    .sort((a, b) => a.number - b.number);
}

export function isSameLabel(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}
