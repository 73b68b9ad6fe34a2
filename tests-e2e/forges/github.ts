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
import { answer, answerGraph, type Request } from './github-routes.js';
import { GitHubState, Refused } from './github-state.js';
import { permissionFor } from './github-tokens.js';
import type { Site } from './site.js';

const MAX_BODY_LENGTH = 65_536;

export type FakeGitHub = Site & GitHubState;

/**
 * A small GitHub Enterprise on loopback, with one private repository. The test fails if any of its REST traffic breaks
 * GitHub's OpenAPI description.
 */
export async function fakeGitHub(): Promise<FakeGitHub> {
  const root = tempFolder();
  mkdirSync(join(root, 'owner'));
  const state = new GitHubState(join(root, 'owner/repo.git'));
  const mismatches: string[] = [];
  const server = createServer((request, response) => {
    const mayPush = Object.values(state.known).flatMap((it) =>
      it.login === 'stranger' || it.hasExpired ? [] : it.text,
    );
    if (request.url?.startsWith('/owner/repo.git/'))
      return void serveGit(root, mayPush, request, response);
    response
      .setHeader('x-github-enterprise-version', '3.20.0')
      .setHeader('content-type', 'application/json');
    response.on(
      'finish',
      () => response.statusCode === 304 || state.counted.push(`${request.method} ${request.url}`),
    );
    serve(state, request, response, mismatches).catch((error: Error) => {
      if (!(error instanceof Refused)) mismatches.push(String(error.stack));
      const { status = 400, headers = {} } = error as Partial<Refused>;
      response.writeHead(status, headers).end(JSON.stringify({ message: error.message }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(mismatches).toEqual([]);
  });
  const { owner, writer, stranger } = state.known;
  const tokens = { owner: owner.text, writer: writer.text, stranger: stranger.text };
  return Object.assign(state, {
    port: (server.address() as AddressInfo).port,
    repo: 'owner/repo',
    tokens,
  });
}

async function serve(
  state: GitHubState,
  request: IncomingMessage,
  response: ServerResponse,
  mismatches: string[],
): Promise<unknown> {
  const url = new URL(request.url ?? '', `http://${request.headers.host}`);
  const token = Object.values(state.known).find(
    (it) => request.headers.authorization === `token ${it.text}`,
  );
  if (!token || token.hasExpired) throw new Refused(401, 'Bad credentials');
  if (token.kind === 'classic')
    response.setHeader('x-oauth-scopes', token.login === 'owner' ? 'repo' : 'repo, workflow');
  const body = JSON.parse((await text(request)) || '{}') as Request['body'];
  if ((body.body?.length ?? 0) > MAX_BODY_LENGTH) throw new Refused(422, 'Body is too long');
  if (url.pathname === '/api/graphql') return serveGraph(state, { token, body }, response);
  if (state.name !== 'owner/repo' && url.pathname.includes('/repos/owner/repo'))
    throw new Refused(request.method === 'GET' ? 301 : 307, 'Moved', {
      location: url.href.replace('owner/repo', state.name),
    });
  const job = state.jobs.find(({ id }) => url.pathname.endsWith(`/actions/jobs/${id}/logs`));
  if (job) return response.setHeader('content-type', 'text/plain').end(job.log);

  const found = findCall(request.method ?? '', url.pathname.replace(/^\/api\/v3(?=\/)/, ''));
  if (!found) throw new Error(`GitHub has no ${request.method} ${url.pathname}`);
  const { call, values } = found;
  const query = Object.fromEntries(url.searchParams);
  const route = `${call.method} ${call.path.replace('/repos/{owner}/{repo}', '').replace(/\{\w+\}/, 'ID')}`;
  state.asked[route] = (state.asked[route] ?? 0) + 1;
  const permission = permissionFor(route) ?? '';
  if (token.lacks.includes(permission))
    throw new Refused(403, 'Resource not accessible', {
      'x-accepted-github-permissions': `${permission}=${call.method === 'GET' ? 'read' : 'write'}`,
    });
  const whole = await answer(state, route, { token, id: values[2] ?? '', query, body });
  const [page, size] = [Number(query.page ?? 1), state.pageSize];
  const reply = withRequired(
    call.reply,
    Array.isArray(whole) ? whole.slice((page - 1) * size, page * size) : whole,
  );
  const problems = [
    findMismatch(call.query, query, 'query'),
    call.body && findMismatch(call.body, body),
    findMismatch(call.reply, reply),
  ];
  mismatches.push(...problems.flatMap((it) => (it ? `${route}: ${it}` : [])));

  url.searchParams.set('page', String(page + 1));
  if (Array.isArray(whole) && whole.length > page * size)
    response.setHeader('link', `<${url.href}>; rel="next"`);
  const json = JSON.stringify(reply);
  const etag = `"${createHash('sha1').update(json).digest('hex')}"`;
  const isKnown = request.headers['if-none-match'] === etag;
  return response.writeHead(isKnown ? 304 : call.status, { etag }).end(isKnown ? undefined : json);
}

function serveGraph(
  state: GitHubState,
  request: Pick<Request, 'token' | 'body'>,
  response: ServerResponse,
): unknown {
  if (state.graphLimits === 0)
    return response.end(JSON.stringify({ data: answerGraph(state, request) }));
  state.graphLimits -= 1;
  const headers = {
    'x-ratelimit-remaining': 0,
    'x-ratelimit-reset': Math.floor(Date.now() / 1000),
  };
  return response
    .writeHead(200, headers)
    .end(
      JSON.stringify({ errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] }),
    );
}
