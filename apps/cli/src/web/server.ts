import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redact } from '@ci/files';
import {
  type FileRequest,
  type FollowedWorkspace,
  narrowToSince,
  type Problem,
  readAssets,
  readDeliverables,
  readDiffs,
  readLargeFile,
  renderPage,
  toSafeJson,
  type Update,
} from '@ci/report/internal';
import { errorCode, IterateError, toIterateError } from '@ci/schema';
import { type Project } from '@ci/workspace';
import { redactorFor } from '@ci/workspace/internal';
import { findRefusal, HOST, tokenFor } from './access.js';
import { type Feed, followWorkspace, homeFeed, supervisorFeed, workspaceFeed } from './feeds.js';
import { steer } from './steer.js';

const DEFAULT_PORT = 4680;

const POLL_MS = 40;
/** In a project with very many workspaces, polling slows down so as to keep to this share of a core. */
const MAX_CPU_SHARE = 0.1;
const RECONNECT_MS = 1000;
const MAX_BODY_BYTES = 256 * 1024;

const HEADERS = {
  'Cache-Control': 'no-store',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Content-Security-Policy': "frame-ancestors 'none'",
};

/**
 * Serves the dashboard on loopback. If no port is given, it tries the default and then any free
 * port.
 */
export async function serveDashboard(
  project: Project,
  wanted?: number,
): Promise<{ url: string; port: number; close(): void }> {
  const page = renderPage(readAssets());
  const server = createServer();
  const port = await listen(server, wanted);
  const token = tokenFor(project, port);
  // The last workspace that was requested is cached, because a page asks for its diffs one by one.
  let recent: FollowedWorkspace | undefined;
  const follow = (name: string): FollowedWorkspace =>
    (recent = recent?.name === name ? recent : followWorkspace(project, name));

  async function route(
    request: IncomingMessage,
    { pathname, searchParams }: URL,
    response: ServerResponse,
  ): Promise<void> {
    const [workspace, supervisor] = [searchParams.get('workspace'), searchParams.get('supervisor')];
    switch (`${request.method} ${pathname}`) {
      case 'GET /':
        return send(response, 200, 'text/html', page);
      case 'GET /events':
        return streamUpdates(response, redactorFor(project, process.env), () =>
          workspace
            ? workspaceFeed(project, follow(workspace))
            : supervisor
              ? supervisorFeed(project, supervisor)
              : homeFeed(project),
        );
      case 'GET /diff':
      case 'GET /deliverables':
      case 'GET /file': {
        const found = await readChanges(project, follow(workspace ?? ''), pathname, searchParams);
        return send(response, 200, 'application/json', JSON.stringify(found ?? null));
      }
      case 'POST /steer':
        if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
          throw new IterateError('USAGE', 'The note is too long', {
            hint: 'Put it in a file, and name that.',
          });
        return send(
          response,
          200,
          'application/json',
          toSafeJson(await steer(project, await json(request)), redactorFor(project, process.env)),
        );
      default:
        return send(response, 404, 'text/plain', 'There is no such page.');
    }
  }

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const url = URL.parse(request.url ?? '', `http://${HOST}`) ?? new URL(`http://${HOST}`);
    const refusal = findRefusal(request, url, { port, token });
    if (refusal) return send(response, 403, 'text/plain', refusal);
    route(request, url, response).catch((error: unknown) =>
      send(
        response,
        400,
        'application/json',
        toSafeJson(problemOf(error), redactorFor(project, process.env)),
      ),
    );
  });
  return {
    url: `http://${HOST}:${port}/?token=${token}`,
    port,
    close: () => server.close().closeAllConnections(),
  };
}

async function readChanges(
  project: Project,
  workspace: FollowedWorkspace,
  route: string,
  query: URLSearchParams,
): Promise<object | undefined> {
  const source = {
    project,
    path: workspace.path,
    env: process.env,
    redact: redactorFor(project, process.env),
  };
  const whole = workspace.read();
  const since = query.get('since');
  const reading = since
    ? { ...whole, changeLocation: await narrowToSince(source, whole, since) }
    : whole;
  if (route === '/deliverables') return readDeliverables(source, reading);
  const [index, artifactOf, path] = [
    query.get('entry'),
    query.get('artifactOf'),
    query.get('path') ?? '',
  ];
  if (route === '/diff') {
    const entry = reading.entries[Number(index)];
    return (await readDiffs(source, entry ? [[0, entry]] : []))[0];
  }
  const request: FileRequest =
    index !== null
      ? { path, entry: Number(index) }
      : artifactOf !== null
        ? { path, artifactOf }
        : { path, net: true };
  return readLargeFile(source, reading, request);
}

async function listen(server: Server, port: number | undefined): Promise<number> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, HOST), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    if (port === undefined) return listen(server, 0);
    const why = errorCode(cause) === 'EADDRINUSE' ? 'is in use' : 'cannot be used';
    throw new IterateError('PORT_UNAVAILABLE', `Port ${port} ${why}`, {
      hint: 'Choose another, or --port 0 for any that is free.',
      cause,
    });
  }
}

/** Sends each change as a server-sent event, for as long as the page is open. */
async function streamUpdates(
  response: ServerResponse,
  redact: Redact,
  open: () => Feed,
): Promise<void> {
  response
    .writeHead(200, { ...HEADERS, 'Content-Type': 'text/event-stream' })
    .write(`retry: ${RECONNECT_MS}\n\n`);
  let feed: Feed | undefined;
  let last = '';
  while (!response.closed) {
    const began = performance.now();
    const update = await (async () => (feed ??= open())())().catch(
      (error: unknown): Update => ({ view: 'problem', problem: problemOf(error) }),
    );
    const plain = update ? JSON.stringify(update) : last;
    if (plain !== last) response.write(`data: ${toSafeJson(update, redact)}\n\n`);
    // Only polls that find no change slow the polling down. Sending an update is a one-off cost.
    const busyMs = plain === last ? performance.now() - began : 0;
    last = plain;
    do await sleep(Math.min(Math.max(POLL_MS, busyMs / MAX_CPU_SHARE), RECONNECT_MS));
    while (response.writableNeedDrain && !response.closed);
  }
}

function problemOf(error: unknown): Problem {
  const { code, message, hint } = toIterateError(error);
  return { message, hint, isMissing: code === 'WORKSPACE_NOT_FOUND' || code === 'NOT_RUNNING' };
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` }).end(body);
}
