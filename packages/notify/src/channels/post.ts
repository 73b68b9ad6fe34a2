import type { IncomingMessage } from 'node:http';
import { RefusedError } from '../channel.js';

const MAX_WAIT_MS = 24 * 3_600_000;

/** Posts a body, and throws unless the server takes it. A user and password in the URL are used. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal: AbortSignal,
): Promise<void> {
  // `fetch` is not used, because it refuses credentials in a URL and keeps its connections open.
  const { request } = process.getBuiltinModule(/^https:/i.test(url) ? 'node:https' : 'node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(
      url,
      {
        method: 'POST',
        headers: { 'User-Agent': 'claude-iterate', ...headers },
        signal,
        agent: false,
      },
      resolve,
    )
      .on('error', reject)
      .end(body);
  });
  response.destroy();
  const { statusCode = 0, statusMessage } = response;
  if (statusCode >= 200 && statusCode < 300) return;
  const waitMs = readRetryAfter(response.headers['retry-after']);
  throw new RefusedError(`it answered ${statusCode} ${statusMessage}`, statusCode, waitMs);
}

/** The header gives seconds, or a date. */
function readRetryAfter(header = ''): number {
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Math.min(ms || 0, MAX_WAIT_MS);
}
