import { type GitHubState, type Job, Refused, type Thread } from './github-state.js';
import type { Token } from './github-tokens.js';
import { LABEL } from './site.js';

export interface Request {
  token: Token;
  /** The value in its path that follows the repository. */
  id: string;
  query: Record<string, string>;
  body: Record<string, string> & { draft?: boolean };
}

/** Answers a call of the REST API. */
export async function answer(
  state: GitHubState,
  route: string,
  request: Request,
): Promise<unknown> {
  const { token, id, query, body } = request;
  const user = token.login;
  const asIssue = ({ head, comments, ...it }: Thread): object => ({
    ...it,
    html_url: `http://forge/${state.name}/issues/${it.number}`,
    comments: comments.length,
    pull_request: head && {},
  });
  const asPull = (it: Thread): object => ({
    ...it,
    comments: it.comments.length,
    node_id: `PR_${it.number}`,
    html_url: `http://forge/${state.name}/pull/${it.number}`,
    head: { ...it.head, sha: it.head?.sha ?? state.tipOf(it.head?.ref) },
  });
  switch (route) {
    case 'GET /user':
      if (user.endsWith('[bot]')) throw new Refused(403, 'Resource not accessible by integration');
      return { login: user };
    case 'GET ':
      return {
        full_name: state.name,
        default_branch: 'main',
        has_issues: true,
        permissions: { push: /^(owner|writer)$/.test(user) },
      };
    case 'GET /collaborators/ID/permission':
      if (/bot/.test(id)) throw new Refused(404, `${id} is not a user`);
      return { permission: { owner: 'admin', writer: 'write' }[id] ?? 'read' };
    case 'GET /labels':
      return [{ name: LABEL }];
    case 'GET /rules/branches/ID':
      return state.rules.map((type) => ({ type }));
    case 'GET /actions/permissions/workflow':
      return { can_approve_pull_request_reviews: state.actionsMayOpenPulls };
    case 'GET /issues':
      return state.threads
        .filter(
          (it) => it.state === query.state && it.labels.some(({ name }) => name === query.labels),
        )
        .map(asIssue)
        .reverse();
    case 'POST /issues':
      throw new Refused(422, 'Validation Failed');
    case 'GET /issues/ID':
      return asIssue(state.thread(id));
    case 'GET /issues/ID/dependencies/blocked_by':
      return state.thread(id).blockers.map((it) => asIssue(state.thread(it)));
    case 'GET /issues/ID/events':
      return state.thread(id).events;
    case 'GET /issues/ID/comments':
      return state.thread(id).comments;
    case 'POST /issues/ID/comments':
      await state.comment(user, Number(id), body.body ?? '');
      return state.thread(id).comments.at(-1);
    case 'PATCH /issues/comments/ID':
      return Object.assign(
        state.threads.flatMap((it) => it.comments).find((it) => it.id === Number(id)) ?? {},
        body,
      );
    case 'GET /pulls':
      return state.threads
        .filter(
          ({ head }) =>
            head && (!query.head || `${state.name.split('/')[0]}:${head.ref}` === query.head),
        )
        .filter((it) => query.state === 'all' || it.state === query.state)
        .map(asPull);
    case 'POST /pulls':
      return asPull(openPull(state, request));
    case 'PATCH /pulls/ID':
      return asPull(Object.assign(state.touch(id), body));
    case 'GET /pulls/ID/reviews':
      return state.thread(id).reviews;
    case 'GET /pulls/ID/comments':
      return state.thread(id).lines;
    default:
      return answerAboutCi(state.jobs, route, request);
  }
}

function openPull(state: GitHubState, { token, body }: Request): Thread {
  const { title = '', head = '', base = '', draft } = body;
  const isDuplicate = state.threads.some((it) => it.head?.ref === head && it.state === 'open');
  const isInvalid = isDuplicate || !state.tipOf(head) || state.tipOf(head) === state.tipOf(base);
  if (
    token.kind === 'actions' &&
    !state.actionsMayOpenPulls &&
    !(isInvalid && state.validatesFirst)
  )
    throw new Refused(403, 'GitHub Actions is not permitted to create or approve pull requests.');
  if (isInvalid) throw new Refused(422, 'Validation Failed');
  return state.add(token.login, {
    title,
    body: body.body ?? '',
    head: { ref: head },
    base: { ref: base },
    draft,
  });
}

function answerAboutCi(jobs: Job[], route: string, { id, query }: Request): unknown {
  const shown = ({ id: own, name, head_sha, conclusion }: Job): object => ({
    id: own,
    name,
    head_sha,
    conclusion,
  });
  switch (route) {
    case 'GET /commits/ID/statuses':
      return [
        { context: 'mended', state: 'success' },
        { context: 'mended', state: 'failure' },
      ];
    case 'GET /commits/ID/check-runs':
      // Each run is a suite of its own, so an older job of the same name is listed too.
      return wrapped(
        'check_runs',
        jobs
          .filter(({ head_sha }) => head_sha === id)
          .map((it) => ({ ...shown(it), app: { slug: it.workflow ? 'github-actions' : 'other' } })),
      );
    case 'GET /check-runs/ID/annotations':
      return jobs.flatMap((it) =>
        it.id === Number(id) && it.annotation ? { message: it.annotation } : [],
      );
    case 'GET /actions/runs': {
      const own = jobs.filter(({ head_sha, workflow }) => workflow && head_sha === query.head_sha);
      const firsts = own.filter((it) => it === own.find(({ run }) => run === it.run));
      return wrapped(
        'workflow_runs',
        firsts.map((it) => ({
          ...shown(it),
          id: it.run,
          workflow_id: it.workflow,
          event: 'pull_request',
        })),
      );
    }
    default:
      return wrapped(
        'jobs',
        jobs
          .filter(({ run, conclusion }) => run === Number(id) && conclusion !== 'action_required')
          .map(shown),
      );
  }
}

function wrapped(key: string, items: object[]): object {
  return { total_count: items.length, [key]: items };
}

export function answerGraph(
  state: GitHubState,
  { token, body }: Pick<Request, 'token' | 'body'>,
): object {
  const { query, variables } = body as object as {
    query: string;
    variables: { id?: string; number?: number; after?: string };
  };
  if (query.includes('viewer')) return { viewer: { login: token.login } };
  const thread = state.thread(variables.number ?? variables.id?.replace('PR_', ''));
  if (query.includes('lastEditedAt'))
    return { repository: { issue: { lastEditedAt: thread.lastEditedAt } } };
  if (query.includes('reviewThreads')) {
    const from = Number(variables.after ?? 0);
    const to = from + state.pageSize;
    const nodes = thread.lines.slice(from, to).map(({ id, isResolved = false }) => ({
      isResolved,
      comments: { nodes: [{ fullDatabaseId: String(id) }] },
    }));
    const pageInfo = { hasNextPage: to < thread.lines.length, endCursor: String(to) };
    return { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } };
  }
  state.touch(thread.number).draft = query.includes('convertPullRequestToDraft');
  return {};
}
