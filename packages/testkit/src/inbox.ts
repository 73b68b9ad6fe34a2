import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

type Answer = number | 'never' | { retryAfter: string };

interface Inbox {
  url: string;
  posts: { path: string; headers: IncomingHttpHeaders; body: string }[];
}

/**
 * Starts an HTTP server on loopback for one test, and keeps what is posted to it. It gives the
 * answers in order, and repeats the last.
 */
export async function inbox(...answers: Answer[]): Promise<Inbox> {
  const posts: Inbox['posts'] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const answer = answers[posts.length] ?? answers.at(-1) ?? 200;
      posts.push({ path: request.url ?? '', headers: request.headers, body });
      if (typeof answer === 'number') response.writeHead(answer).end();
      else if (answer !== 'never')
        response.writeHead(429, { 'retry-after': answer.retryAfter }).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, posts };
}
