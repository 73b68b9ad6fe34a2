import type { IncomingMessage } from 'node:http';

/** Posts a body, and throws unless the server takes it. A user and password in the URL are used. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal: AbortSignal,
): Promise<void> {
  // Not `fetch`, which refuses credentials in a URL and holds its connections open.
  const { request } = process.getBuiltinModule(/^https:/i.test(url) ? 'node:https' : 'node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers, signal, agent: false }, resolve)
      .on('error', reject)
      .end(body);
  });
  response.destroy();
  const { statusCode = 0, statusMessage } = response;
  if (statusCode < 200 || statusCode >= 300)
    throw new Error(`it answered ${statusCode} ${statusMessage}`);
}
