import { IterateError } from '@ci/schema';
import * as z from 'zod/mini';
import type { Forge, Issue } from '../forge.js';
import { type Api, orElse } from './api.js';
import { Outage } from './patience.js';
import {
  commentSchema,
  issueSchema,
  login,
  repositorySchema,
  toComment,
  toIssue,
} from './shapes.js';

export const REPO = '/repos/{owner}/{repo}';

const permissionSchema = z.object({ permission: z.string() });

/** The calls that are the same on both forges. `page` asks for the largest pages that this one gives. */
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
      api.persist(async () => {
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

/** With `mayLackScope`, it also asks for a pull request that cannot be made, to learn whether the token may make any. */
export async function checkAccess(
  api: Api,
  { mayLackScope }: { mayLackScope: boolean },
): ReturnType<Forge['checkAccess']> {
  const {
    default_branch: defaultBranch,
    archived,
    permissions,
  } = await api.persist(async () => {
    const repository = await api.call(`GET ${REPO}`, {}, repositorySchema);
    // Gitea takes a moment to learn of a first push, and has no pull requests until then.
    if (repository.empty) throw new Outage(`${api.options.repo} has no commits`);
    return repository;
  });
  const user = await api.call('GET /user', {}, login).catch(orElse([403], undefined));
  // What the repository says of an app's token is not what that may do.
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
    await api.persist(() =>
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

/** GitHub lists pull requests too, and Gitea lists every issue for a label that does not exist. */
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
