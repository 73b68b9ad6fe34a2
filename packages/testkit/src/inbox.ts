import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

interface Inbox {
  url: string;
  posts: { path: string; headers: IncomingHttpHeaders; body: string }[];
}

/** An HTTP server on loopback that keeps what is posted to it, for one test. */
export async function inbox(answer: number | 'never' = 200): Promise<Inbox> {
  const posts: Inbox['posts'] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      posts.push({ path: request.url ?? '', headers: request.headers, body });
      if (answer !== 'never') response.writeHead(answer).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, posts };
}
