import * as z from 'zod/mini';
import type { Api } from './api.js';
import { Refusal } from './refusal.js';
import { text } from './schemas.js';

// The calls that GitHub has only in its GraphQL API.

const answerSchema = z.object({
  data: z.optional(z.unknown()),
  errors: z.optional(z.array(z.object({ message: z.string() }))),
});
const editSchema = z.object({ repository: z.object({ issue: z.object({ lastEditedAt: text }) }) });
const viewerSchema = z.object({ viewer: z.object({ login: z.string() }) });
const threadsSchema = z.object({
  repository: z.object({
    pullRequest: z.object({
      reviewThreads: z.object({
        pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: text }),
        nodes: z.array(
          z.object({
            isResolved: z.boolean(),
            comments: z.object({ nodes: z.array(z.object({ fullDatabaseId: text })) }),
          }),
        ),
      }),
    }),
  }),
});

const LAST_EDIT = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt } }
}`;
const THREADS = `query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved comments(first: 1) { nodes { fullDatabaseId } } }
    }
  } }
}`;

export async function readLastEdit(api: Api, number: number): Promise<string> {
  return editSchema.parse(await ask(api, LAST_EDIT, { ...repositoryOf(api), number })).repository
    .issue.lastEditedAt;
}

/** The account that an App's token writes as, which the REST API does not say. */
export async function readBotLogin(api: Api): Promise<string> {
  const { login } = viewerSchema.parse(await ask(api, 'query { viewer { login } }', {})).viewer;
  return login.endsWith('[bot]') ? login : `${login}[bot]`;
}

/** The id of the first comment of each resolved thread. */
export async function listResolvedThreads(
  api: Api,
  number: number,
  after?: string,
): Promise<string[]> {
  const answer = await ask(api, THREADS, { ...repositoryOf(api), number, after });
  const { nodes, pageInfo } = threadsSchema.parse(answer).repository.pullRequest.reviewThreads;
  return [
    ...nodes.flatMap((it) => (it.isResolved && it.comments.nodes[0]?.fullDatabaseId) || []),
    ...(pageInfo.hasNextPage ? await listResolvedThreads(api, number, pageInfo.endCursor) : []),
  ];
}

export async function setDraft(api: Api, id: string, isDraft: boolean): Promise<void> {
  const mutation = isDraft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
  await ask(
    api,
    `mutation ($id: ID!) { ${mutation}(input: {pullRequestId: $id}) { clientMutationId } }`,
    { id },
  );
}

function repositoryOf(api: Api): { owner?: string; name?: string } {
  const [owner, name] = api.options.repo.split('/');
  return { owner, name };
}

/** On Enterprise the endpoint is beside `/api/v3`, not under it. */
async function ask(api: Api, query: string, variables: object): Promise<unknown> {
  const url = `${api.options.baseUrl.replace(/\/v3$/, '')}/graphql`;
  const { data, errors: [error] = [] } = await api.call(
    `POST ${url}`,
    { query, variables },
    answerSchema,
  );
  if (error) throw new Refusal(422, `GitHub refuses: ${error.message}`);
  return data;
}
