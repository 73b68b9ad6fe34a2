import * as z from 'zod/mini';
import type { Comment, Forge, Issue, Labelling, PullRequestDraft } from '../forge.js';
import type { Api } from './api.js';
import {
  commonCalls,
  hasWritePermission,
  isSameName,
  listLabelled,
  listNames,
  listOpenBlockers,
  REPO,
} from './common.js';
import { checkGitHubAccess, examineGitHub } from './github-access.js';
import { GitHubCi } from './github-ci.js';
import { listResolvedThreads, readLastEdit, setDraft } from './github-graph.js';
import { Refusal } from './refusal.js';
import {
  asksForWork,
  changesTo,
  lineCommentSchema,
  login,
  type Pull,
  pullSchema,
  reviewSchema,
  text,
  titleFor,
  toLineComment,
  toPullRequest,
  toReviewComments,
  WIP,
} from './schemas.js';

const PAGE = { per_page: 100 };

/** GitHub's times have whole seconds, so a second change may have the time of the first. */
export const SETTLED_AFTER_MS = 2000;

const eventSchema = z.object({
  event: z.string(),
  actor: login,
  created_at: text,
  label: z.nullish(z.object({ name: z.string() })),
});

/** GitHub, and GitHub Enterprise Server. */
export function github(api: Api, onNotice: (message: string) => void): Forge {
  const ci = new GitHubCi(api, onNotice);
  const common = commonCalls(api, PAGE);
  /**
   * When each issue was last edited. GraphQL has no conditional requests, so the time is cached
   * until the issue changes.
   */
  const lastEdits = new Map<number, { version: string; at: string }>();
  let pullsListedAt = 0;

  async function findPull(branch: string): Promise<Pull | undefined> {
    const head = `${api.options.repo.split('/')[0]}:${branch}`;
    const listed = await api.list(`GET ${REPO}/pulls`, { head, state: 'all', ...PAGE }, pullSchema);
    const own = listed.filter((it) => it.head.ref === branch).sort((a, b) => b.number - a.number);
    return own.find(({ state }) => state === 'open') ?? own[0];
  }

  const listEvents = (number: number): Promise<z.infer<typeof eventSchema>[]> =>
    api.list(`GET ${REPO}/issues/{number}/events`, { number, ...PAGE }, eventSchema);

  async function findLabelling(
    { number, updatedAt, body }: Issue,
    label: string,
  ): Promise<Labelling | undefined> {
    const events = await listEvents(number);
    const given = events.findLast(
      (it) => it.event === 'labeled' && isSameName(it.label?.name, label),
    );
    if (!given) return undefined;
    const isRenamed = events.slice(events.indexOf(given)).some(({ event }) => event === 'renamed');
    const version = updatedAt + body;
    if (lastEdits.get(number)?.version !== version)
      lastEdits.set(number, { version, at: await readLastEdit(api, number) });
    const reopening = events.findLast(({ event }) => event === 'reopened');
    return {
      by: given.actor,
      at: given.created_at,
      isEditedSince:
        isRenamed || Date.parse(lastEdits.get(number)?.at ?? '') >= Date.parse(given.created_at),
      reopened: reopening && { by: reopening.actor, at: reopening.created_at },
    };
  }

  return {
    ...common,
    checkAccess: () => checkGitHubAccess(api),
    examine: (branch) => examineGitHub(api, ci, branch),
    // GitHub knows no permission of a bot, and would count each such question.
    canWrite: async (user) => !user.endsWith('[bot]') && hasWritePermission(api, user),
    listIssues: (label) => listLabelled(api, label, PAGE),
    listLabels: () => listNames(api, `GET ${REPO}/labels`, PAGE),
    listBlockers: (number) =>
      listOpenBlockers(api, `GET ${REPO}/issues/{number}/dependencies/blocked_by`, {
        number,
        ...PAGE,
      }),
    findLabelling,
    listFailures: (commit) => ci.listFailures(commit),
    listReviewComments: (number) => listReviewComments(api, number),
    findPullRequest: (branch) => findPull(branch).then((pull) => pull && toPullRequest(pull)),

    listOpenPullRequests() {
      pullsListedAt = api.answeredAt;
      return common.listOpenPullRequests();
    },

    putPullRequest: (wanted) =>
      api.retryOnOutage(async () => {
        const found = await findPull(wanted.branch);
        return toPullRequest(
          await (found?.state === 'open' ? update(api, found, wanted) : create(api, wanted)),
        );
      }),

    async glance({ number, needsEvents }, pull) {
      if (pull && pullsListedAt - Date.parse(pull.updatedAt) < SETTLED_AFTER_MS) return undefined;
      const events = needsEvents ? await listEvents(number) : [];
      const orders = events.filter(({ event }) => event === 'labeled' || event === 'reopened');
      return [
        orders.length,
        pull?.number,
        pull?.updatedAt,
        pull?.head,
        pull && (await ci.glance(pull.head)),
      ].join();
    },
  };
}

async function listReviewComments(api: Api, number: number): Promise<Comment[]> {
  const reviews = await api.list(
    `GET ${REPO}/pulls/{number}/reviews`,
    { number, ...PAGE },
    reviewSchema,
  );
  const asking = new Set(reviews.filter(asksForWork).map(({ id }) => id));
  if (asking.size === 0) return [];
  const lines = (
    await api.list(`GET ${REPO}/pulls/{number}/comments`, { number, ...PAGE }, lineCommentSchema)
  ).filter(({ pull_request_review_id: review }) => !review || asking.has(review));
  const resolved = lines.length > 0 ? await listResolvedThreads(api, number) : [];
  const open = lines.filter((it) => !resolved.includes(String(it.in_reply_to_id || it.id)));
  return [...toReviewComments(reviews), ...open.map((it) => toLineComment(it, it.line))];
}

async function create(
  api: Api,
  { branch: head, base, title, body, isDraft }: PullRequestDraft,
): Promise<Pull> {
  const post = (more: object): Promise<Pull> =>
    api.call(`POST ${REPO}/pulls`, { head, base, title, body, ...more }, pullSchema);
  return post({ draft: isDraft }).catch((error: unknown) => {
    if (isDraft && lacksDrafts(error)) return post({ title: titleFor(title, true) });
    throw error;
  });
}

async function update(api: Api, pull: Pull, { body, isDraft }: PullRequestDraft): Promise<Pull> {
  let draft = pull.draft === true;
  if (draft !== isDraft && !(isDraft && WIP.test(pull.title)))
    draft = await setDraft(api, pull.node_id, isDraft).then(
      () => isDraft,
      (error: unknown) => (isDraft && lacksDrafts(error) ? false : Promise.reject(error)),
    );
  const changes = changesTo(pull, body, isDraft && (!draft || WIP.test(pull.title)));
  if (Object.keys(changes).length === 0) return { ...pull, draft };
  return {
    ...(await api.call(
      `PATCH ${REPO}/pulls/{number}`,
      { number: pull.number, ...changes },
      pullSchema,
    )),
    draft,
  };
}

/** Private repositories on some plans have no drafts. */
function lacksDrafts(error: unknown): boolean {
  return error instanceof Refusal && /draft/i.test(error.message);
}
