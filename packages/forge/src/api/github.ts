import * as z from 'zod/mini';
import type { Failure, Forge, PullRequestDraft } from '../forge.js';
import { type Api, orElse, Refusal } from './api.js';
import {
  checkAccess,
  commonCalls,
  hasWritePermission,
  isSameLabel,
  listLabelled,
  REPO,
} from './common.js';
import {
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
  WIP,
} from './schemas.js';

const PAGE = { per_page: 100 };

const eventSchema = z.object({
  event: z.string(),
  actor: login,
  created_at: text,
  label: z.nullish(z.object({ name: z.string() })),
});
const checkRunSchema = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: text,
  html_url: text,
  app: z.nullish(z.object({ slug: text })),
  output: z.nullish(z.object({ title: text, summary: text, text })),
});
const editSchema = z.object({ repository: z.object({ issue: z.object({ lastEditedAt: text }) }) });
const answerSchema = z.object({
  data: z.optional(z.unknown()),
  errors: z.optional(z.array(z.object({ message: z.string() }))),
});

const LAST_EDIT = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt } }
}`;

/** GitHub, and GitHub Enterprise Server. */
export function github(api: Api): Forge {
  const [owner, name] = api.options.repo.split('/');

  async function findPull(branch: string): Promise<Pull | undefined> {
    const listed = await api.list(
      `GET ${REPO}/pulls`,
      { head: `${owner}:${branch}`, state: 'all', ...PAGE },
      pullSchema,
    );
    const own = listed
      .filter(({ head }) => head.ref === branch)
      .sort((a, b) => b.number - a.number);
    return own.find(({ state }) => state === 'open') ?? own[0];
  }

  return {
    ...commonCalls(api, PAGE),
    // A fine-grained token or an app's token may be able to push, and still have no right to open
    // pull requests.
    checkAccess: () =>
      checkAccess(api, { mayLackScope: /^(github_pat|ghs)_/.test(api.options.token) }),
    canWrite: (user) => hasWritePermission(api, user),
    listIssues: (label) => listLabelled(api, label, PAGE),
    findPullRequest: (branch) => findPull(branch).then((pull) => pull && toPullRequest(pull)),
    putPullRequest: (wanted) =>
      api.retryOnOutage(async () => {
        const found = await findPull(wanted.branch);
        return toPullRequest(
          await (found?.state === 'open' ? update(api, found, wanted) : create(api, wanted)),
        );
      }),

    async listReviewComments(number) {
      const reviews = await api.list(
        `GET ${REPO}/pulls/{number}/reviews`,
        { number, ...PAGE },
        reviewSchema,
      );
      const lines = await api.list(
        `GET ${REPO}/pulls/{number}/comments`,
        { number, ...PAGE },
        lineCommentSchema,
      );
      return [...toReviewComments(reviews), ...lines.map((it) => toLineComment(it, it.line))];
    },

    listFailures: async (commit) => [
      ...(await listFailedStatuses(api, commit)),
      ...(await listFailedRuns(api, commit)),
    ],

    async findLabelling({ number }, label) {
      const events = await api.list(
        `GET ${REPO}/issues/{number}/events`,
        { number, ...PAGE },
        eventSchema,
      );
      const given = events.findLast(
        (it) => it.event === 'labeled' && isSameLabel(it.label?.name, label),
      );
      if (!given) return undefined;
      const isRenamed = events
        .slice(events.indexOf(given))
        .some(({ event }) => event === 'renamed');
      const answer = await api.retryOnOutage(() =>
        queryGraphQL(api, LAST_EDIT, { owner, name, number }),
      );
      const { lastEditedAt } = editSchema.parse(answer).repository.issue;
      return {
        by: given.actor,
        at: given.created_at,
        isEditedSince: isRenamed || Date.parse(lastEditedAt) >= Date.parse(given.created_at),
      };
    },
  };
}

async function create(
  api: Api,
  { branch: head, base, title, body, isDraft }: PullRequestDraft,
): Promise<Pull> {
  const post = (more: object): Promise<Pull> =>
    api.call(`POST ${REPO}/pulls`, { head, base, title, body, ...more }, pullSchema);
  return post({ draft: isDraft }).catch((error: unknown) => {
    // Private repositories on some plans have no drafts.
    if (isDraft && error instanceof Refusal && /draft/i.test(error.message))
      return post({ title: titleFor(title, true) });
    throw error;
  });
}

async function update(api: Api, pull: Pull, { body, isDraft }: PullRequestDraft): Promise<Pull> {
  const change = (mutation: string): Promise<unknown> =>
    queryGraphQL(
      api,
      `mutation ($id: ID!) { ${mutation}(input: {pullRequestId: $id}) { clientMutationId } }`,
      { id: pull.node_id },
    );
  let draft = pull.draft === true;
  if (isDraft && !draft && !WIP.test(pull.title))
    draft = await change('convertPullRequestToDraft').then(() => true, orElse([422], false));
  const title = titleFor(pull.title, isDraft && !draft);
  const updated = await api.call(
    `PATCH ${REPO}/pulls/{number}`,
    { number: pull.number, title, body },
    pullSchema,
  );
  if (draft && !isDraft) await change('markPullRequestReadyForReview');
  return { ...updated, draft: draft && isDraft };
}

/**
 * Only GraphQL can change a draft's state or tell when an issue was edited. On Enterprise its
 * endpoint is beside `/api/v3`, not under it.
 */
async function queryGraphQL(api: Api, query: string, variables: object): Promise<unknown> {
  const url = `${api.options.baseUrl.replace(/\/v3$/, '')}/graphql`;
  const { data, errors: [error] = [] } = await api.call(
    `POST ${url}`,
    { query, variables },
    answerSchema,
  );
  if (error) throw new Refusal(422, `GitHub refuses: ${error.message}`);
  return data;
}

/** The jobs whose latest status is a failure. GitHub lists every status of each job, latest first. */
async function listFailedStatuses(api: Api, commit: string): Promise<Failure[]> {
  const all = await api
    .list(`GET ${REPO}/commits/{commit}/statuses`, { commit, ...PAGE }, statusSchema)
    .catch(orElse([403], []));
  return toFailures(all.toReversed());
}

async function listFailedRuns(api: Api, commit: string): Promise<Failure[]> {
  const runs = await api
    .list(`GET ${REPO}/commits/{commit}/check-runs`, { commit, ...PAGE }, checkRunSchema)
    .catch(orElse([403], []));
  return runs
    .filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out')
    .map(({ id, name, html_url: url, app, output }) => ({
      name,
      url,
      async readOutput() {
        const log =
          app?.slug === 'github-actions' &&
          (await api
            .call(`GET ${REPO}/actions/jobs/{id}/logs`, { id }, z.string())
            .catch(() => ''));
        return [output?.title, output?.summary, output?.text, log && upToLastError(log)]
          .filter(Boolean)
          .join('\n');
      },
    }));
}

/** A job's log without its timestamps, and without the clean-up that follows its last error. */
function upToLastError(log: string): string {
  const end = log.indexOf('\n', log.lastIndexOf('##[error]'));
  return (log.includes('##[error]') && end > 0 ? log.slice(0, end) : log).replace(/^\S+Z /gm, '');
}
