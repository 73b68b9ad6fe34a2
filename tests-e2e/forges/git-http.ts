import { spawn } from 'node:child_process';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Serves the bare repositories in a folder over git's smart HTTP. Anyone may fetch, and these tokens may push. A hook gets the token as REMOTE_USER. */
export async function serveGit(
  root: string,
  mayPush: string[],
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { pathname, search } = new URL(request.url ?? '', 'http://forge');
  const [, token = ''] = Buffer.from(
    request.headers.authorization?.slice('Basic '.length) ?? '',
    'base64',
  )
    .toString()
    .split(':');
  if (request.url?.includes('receive-pack') && !mayPush.includes(token))
    return void response
      .writeHead(token ? 403 : 401, { 'www-authenticate': 'Basic realm="git"' })
      .end();
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    REMOTE_USER: token || 'nobody',
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  request.pipe(backend.stdin.on('error', () => undefined));
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const headers = output
    .toString('latin1', 0, end)
    .split('\r\n')
    .map((line) => line.split(': '));
  response.writeHead(200, headers.flat()).end(output.subarray(end + 4));
}
