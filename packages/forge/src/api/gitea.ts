import { IterateError } from '@ci/schema';
import * as z from 'zod/mini';
import type { Forge, Issue } from '../forge.js';
import { type Api } from './api.js';
import {
  checkAccess,
  commonCalls,
  examineIssues,
  hasWritePermission,
  isSameName,
  listLabelled,
  listNames,
  listOpenBlockers,
  REPO,
} from './common.js';
import { orElse } from './refusal.js';
import { Outage } from './retry.js';
import {
  asksForWork,
  changesTo,
  lineCommentSchema,
  login,
  type Pull,
  pullSchema,
  reviewSchema,
  statusSchema,
  text,
  titleFor,
  toFailures,
  toLineComment,
  toPullRequest,
  toReviewComments,
} from './schemas.js';

const LIMIT = 50;
const PAGE = { limit: LIMIT };

/** Gitea cannot list pull requests by branch, and a busy repository has thousands of closed ones. */
const MAX_CLOSED = 100;

const eventSchema = z.object({
  type: z.string(),
  body: text,
  user: login,
  created_at: text,
  label: z.nullish(z.object({ name: z.string() })),
});
/** Gitea calls a status's `state` its `status`. */
const giteaStatusSchema = z.extend(z.omit(statusSchema, { state: true }), {
  id: z.number(),
  status: z.string(),
});

export function gitea(api: Api): Forge {
  /**
   * Some of Gitea's lists are cut into pages with no `Link` header, so the pages are requested by
   * number.
   */
  async function listByPage<Item>(
    route: string,
    parameters: object,
    schema: z.ZodMiniType<Item>,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; ; page++) {
      const more = await api.call(
        route,
        { ...parameters, ...PAGE, page },
        z.nullable(z.array(schema)),
      );
      if (!more?.length) return items;
      items.push(...more);
    }
  }

  async function findPull(branch: string, state: 'open' | 'closed'): Promise<Pull | undefined> {
    const most = state === 'closed' ? MAX_CLOSED : undefined;
    const listed = await api.list(
      `GET ${REPO}/pulls`,
      { state, sort: 'recentupdate', ...PAGE },
      pullSchema,
      most,
    );
    // Once a branch is deleted, only `head.label` still has its name.
    const own = listed.filter(
      ({ head, base }) => head.label === branch && head.repo?.id === base.repo?.id,
    );
    return own.sort((a, b) => b.number - a.number)[0];
  }

  return {
    ...commonCalls(api, PAGE),
    examine: () => examineIssues(api),
    listBlockers: async (number) =>
      listOpenBlockers(api, `GET ${REPO}/issues/{number}/dependencies`, { number, ...PAGE }),
    listLabels: async () => [
      ...(await listNames(api, `GET ${REPO}/labels`, PAGE)),
      ...(await listNames(api, 'GET /orgs/{org}/labels', {
        org: api.options.repo.split('/')[0],
        ...PAGE,
      }).catch(orElse([403, 404], []))),
    ],
    checkAccess: () => checkAccess(api, { mayLackScope: true }),
    listIssues: (label) => listLabelled(api, label, { type: 'issues', ...PAGE }),

    canWrite: (user) => canWrite(api, user),

    async findPullRequest(branch) {
      const pull = (await findPull(branch, 'open')) ?? (await findPull(branch, 'closed'));
      return pull && toPullRequest(pull);
    },

    putPullRequest: ({ branch: head, base, title, body, isDraft }) =>
      api.retryOnOutage(async () => {
        const open = await findPull(head, 'open');
        const fields = open
          ? changesTo(open, body, isDraft)
          : { title: titleFor(title, isDraft), body };
        if (open && Object.keys(fields).length === 0) return toPullRequest(open);
        const pull = open
          ? await api.call(
              `PATCH ${REPO}/pulls/{number}`,
              { number: open.number, ...fields },
              pullSchema,
            )
          : await api
              .call(`POST ${REPO}/pulls`, { head, base, ...fields }, pullSchema)
              .catch(orElse([404], undefined));
        if (!pull) throw new Outage(`Gitea does not yet know of ${head} or ${base}`);
        return toPullRequest(pull);
      }),

    async listReviewComments(number) {
      const reviews = await listByPage(
        `GET ${REPO}/pulls/{number}/reviews`,
        { number },
        reviewSchema,
      );
      const comments = toReviewComments(reviews);
      for (const { id } of reviews.filter((it) => it.comments_count && asksForWork(it))) {
        const lines = await api.list(
          `GET ${REPO}/pulls/{number}/reviews/{id}/comments`,
          { number, id },
          lineCommentSchema,
        );
        comments.push(
          ...lines.filter(({ resolver }) => !resolver).map((it) => toLineComment(it, it.position)),
        );
      }
      return comments;
    },

    async listFailures(commit) {
      const all = await api.list(
        `GET ${REPO}/commits/{commit}/statuses`,
        { commit, ...PAGE },
        giteaStatusSchema,
      );
      return toFailures(all.sort((a, b) => a.id - b.id).map((it) => ({ ...it, state: it.status })));
    },

    async findLabelling(issue, label) {
      const events = await listByPage(
        `GET ${REPO}/issues/{number}/timeline`,
        { number: issue.number },
        eventSchema,
      );
      const given = events.findLast(
        (it) => it.type === 'label' && it.body === '1' && isSameName(it.label?.name, label),
      );
      if (!given) return undefined;
      const isRenamed = events
        .slice(events.indexOf(given))
        .some(({ type }) => type === 'change_title');
      const isEditedSince =
        isRenamed || (await isEditedAfter(api, issue, Date.parse(given.created_at)));
      const reopening = events.findLast(({ type }) => type === 'reopen');
      const reopened = reopening && { by: reopening.user, at: reopening.created_at };
      return { by: given.user, at: given.created_at, isEditedSince, reopened };
    },
  };
}

/**
 * Whether a user has write access. Only an administrator may ask Gitea that about another user, so
 * the fallback is the list of assignees. In a personal repository, those are the users who can
 * write. In an organisation's, a read-only team can be assigned issues too.
 */
async function canWrite(api: Api, user: string): Promise<boolean> {
  const answer = await hasWritePermission(api, user).catch(orElse([403], undefined));
  if (answer !== undefined) return answer;
  if (!(await api.list(`GET ${REPO}/assignees`, {}, login)).includes(user)) return false;
  const teams = await api.call(`GET ${REPO}/teams`, {}, z.unknown()).catch(orElse([405], 'none'));
  if (teams === 'none') return true;
  throw new IterateError('FORGE_REFUSED', `Gitea does not say whether ${user} has write access`, {
    hint: `In an organisation, the token's user must be an administrator of ${api.options.repo}.`,
  });
}

/**
 * Whether an issue was edited after `time`. The API has no edit history, and the web page's history
 * accepts no token. So in a private repository, any later update counts as an edit.
 */
async function isEditedAfter(
  api: Api,
  { number, updatedAt }: Issue,
  time: number,
): Promise<boolean> {
  const { baseUrl, repo } = api.options;
  const url = `${baseUrl.replace(/\/api\/v1$/, '')}/${repo}/issues/${number}/content-history/list`;
  const schema = z.object({ results: z.nullable(z.array(z.object({ name: z.string() }))) });
  const history = await api.call(`GET ${url}`, { comment_id: 0 }, schema).catch(() => undefined);
  if (!history) return Date.parse(updatedAt) > time;
  const times = (history.results ?? []).map(
    ({ name }) => /.*\sdatetime="([^"]+)"/s.exec(name)?.[1] ?? '',
  );
  return !times.every((it) => Date.parse(it) < time);
}
