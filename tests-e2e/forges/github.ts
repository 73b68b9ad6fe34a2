import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { tempFolder } from '@ci/testkit';
import { expect, onTestFinished } from 'vitest';
import { serveGit } from './git-http.js';
import { findCall, findMismatch, withRequired } from './github-api.js';
import { GitHubState, Refused, type Thread } from './github-state.js';
import type { Site } from './site.js';

const TOKENS = {
  owner: 'made-up-owner-token-0',
  writer: 'made-up-writer-token-1',
  stranger: 'made-up-stranger-token-2',
};

/** Small, so that every list is paged. */
const PAGE_SIZE = 2;
const MAX_BODY_LENGTH = 65_536;

interface Request {
  user: string;
  /** The value in its path that follows the repository. */
  id: string;
  query: Record<string, string>;
  body: Record<string, string> & { draft?: boolean };
}

/** A small GitHub Enterprise on loopback. The test fails if any of its REST traffic breaks GitHub's OpenAPI description. */
export async function fakeGitHub(): Promise<Site> {
  const root = tempFolder();
  mkdirSync(join(root, 'owner'));
  const state = new GitHubState(join(root, 'owner/repo.git'));
  const mismatches: string[] = [];
  const server = createServer((request, response) => {
    if (request.url?.startsWith('/owner/repo.git/'))
      return void serveGit(root, [TOKENS.owner, TOKENS.writer], request, response);
    response
      .setHeader('x-github-enterprise-version', '3.20.0')
      .setHeader('content-type', 'application/json');
    serve(state, request, response, mismatches).catch((error: Error) => {
      if (!(error instanceof Refused)) mismatches.push(String(error.stack));
      response
        .writeHead(error instanceof Refused ? error.status : 400)
        .end(JSON.stringify({ message: error.message }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(mismatches).toEqual([]);
  });
  return Object.assign(state, {
    port: (server.address() as AddressInfo).port,
    repo: 'owner/repo',
    tokens: TOKENS,
  });
}

async function serve(
  state: GitHubState,
  request: IncomingMessage,
  response: ServerResponse,
  mismatches: string[],
): Promise<unknown> {
  const url = new URL(request.url ?? '', `http://${request.headers.host}`);
  const [user] =
    Object.entries(TOKENS).find(([, it]) => request.headers.authorization === `token ${it}`) ?? [];
  if (!user) throw new Refused(401, 'Bad credentials');
  const body = JSON.parse((await text(request)) || '{}') as Request['body'];
  if ((body.body?.length ?? 0) > MAX_BODY_LENGTH) throw new Refused(422, 'Body is too long');
  if (url.pathname === '/api/graphql')
    return response.end(JSON.stringify({ data: answerGraph(state, body) }));
  const job = state.checkRuns.find(({ id }) => url.pathname.endsWith(`/actions/jobs/${id}/logs`));
  if (job) return response.setHeader('content-type', 'text/plain').end(job.log);

  const found = findCall(request.method ?? '', url.pathname.replace(/^\/api\/v3(?=\/)/, ''));
  if (!found) throw new Error(`GitHub has no ${request.method} ${url.pathname}`);
  const { call, values } = found;
  const query = Object.fromEntries(url.searchParams);
  const route = `${call.method} ${call.path.replace('/repos/{owner}/{repo}', '').replace(/\{\w+\}/, 'ID')}`;
  const whole = await answer(state, route, { user, id: values[2] ?? '', query, body });
  const page = Number(query.page ?? 1);
  const reply = withRequired(
    call.reply,
    Array.isArray(whole) ? whole.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) : whole,
  );
  const problems = [
    findMismatch(call.query, query, 'query'),
    call.body && findMismatch(call.body, body),
    findMismatch(call.reply, reply),
  ];
  mismatches.push(...problems.flatMap((it) => (it ? `${route}: ${it}` : [])));

  url.searchParams.set('page', String(page + 1));
  if (Array.isArray(whole) && whole.length > page * PAGE_SIZE)
    response.setHeader('link', `<${url.href}>; rel="next"`);
  const json = JSON.stringify(reply);
  const etag = `"${createHash('sha1').update(json).digest('hex')}"`;
  const isKnown = request.headers['if-none-match'] === etag;
  return response.writeHead(isKnown ? 304 : call.status, { etag }).end(isKnown ? undefined : json);
}

async function answer(
  state: GitHubState,
  route: string,
  { user, id, query, body }: Request,
): Promise<unknown> {
  const asIssue = ({ head, comments, ...it }: Thread): object => ({
    ...it,
    comments: comments.length,
    pull_request: head && {},
  });
  const asPull = (it: Thread): object => ({
    ...it,
    comments: it.comments.length,
    node_id: `PR_${it.number}`,
    html_url: `http://forge/owner/repo/pull/${it.number}`,
    head: { sha: state.tipOf(it.head?.ref), ...it.head },
  });
  switch (route) {
    case 'GET /user':
      return { login: user };
    case 'GET ':
      return { default_branch: 'main', permissions: { push: user !== 'stranger' } };
    case 'GET /collaborators/ID/permission':
      return { permission: { owner: 'admin', writer: 'write' }[id] ?? 'read' };
    case 'GET /issues':
      return state.threads
        .filter(
          (it) => it.state === query.state && it.labels.some(({ name }) => name === query.labels),
        )
        .map(asIssue)
        .reverse();
    case 'GET /issues/ID':
      return asIssue(state.thread(id));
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
      return state.threads.filter(({ head }) => `owner:${head?.ref}` === query.head).map(asPull);
    case 'POST /pulls': {
      const { title = '', head = '', base = '', draft } = body;
      const isDuplicate = state.threads.some((it) => it.head?.ref === head && it.state === 'open');
      if (isDuplicate || !state.tipOf(head) || state.tipOf(head) === state.tipOf(base))
        throw new Refused(422, 'Validation Failed');
      return asPull(
        state.add(user, {
          title,
          body: body.body ?? '',
          head: { ref: head },
          base: { ref: base },
          draft,
        }),
      );
    }
    case 'PATCH /pulls/ID':
      return asPull(Object.assign(state.thread(id), { title: body.title, body: body.body }));
    case 'GET /pulls/ID/reviews':
      return state.thread(id).reviews;
    case 'GET /pulls/ID/comments':
      return state.thread(id).lines;
    case 'GET /commits/ID/statuses':
      return [
        { context: 'mended', state: 'success' },
        { context: 'mended', state: 'failure' },
      ];
    default: {
      const runs = state.checkRuns.filter(({ head_sha }) => head_sha === id);
      const check_runs = runs.map(({ log: _log, ...it }) => ({
        ...it,
        conclusion: 'failure',
        app: { slug: 'github-actions' },
      }));
      return { total_count: runs.length, check_runs };
    }
  }
}

function answerGraph(state: GitHubState, body: object): object {
  const { query, variables } = body as {
    query: string;
    variables: { id?: string; number?: number };
  };
  const thread = state.thread(variables.number ?? variables.id?.replace('PR_', ''));
  if (query.includes('lastEditedAt'))
    return { repository: { issue: { lastEditedAt: thread.lastEditedAt } } };
  thread.draft = query.includes('convertPullRequestToDraft');
  return {};
}
