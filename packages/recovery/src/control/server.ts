import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { PRIVATE, writeAtomic } from '@ci/files';
import { IterateError, isRecord, toIterateError } from '@ci/schema';
import { ADDRESS_FILE } from './folder.js';
import { type Address, HOST, type Reply, type Status } from './protocol.js';

interface Controls {
  status(): Status;
  send(text: string): Promise<void>;
  stop(): void;
}

const MAX_LINE_BYTES = 8192;
const MAX_CONNECTIONS = 16;
const LIFETIME_MS = 10_000;

/**
 * Serves commands on loopback to callers that can read the folder's token. Returns a function that
 * closes the server.
 */
export async function serveControl(folder: string, controls: Controls): Promise<() => void> {
  const token = randomBytes(32).toString('hex');
  const waiting = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    // The oldest connection is dropped, so that silent connections cannot lock the user out.
    const [oldest] = waiting;
    if (waiting.size >= MAX_CONNECTIONS && oldest && waiting.delete(oldest)) oldest.destroy();
    waiting.add(socket);
    const timer = setTimeout(() => socket.destroy(), LIFETIME_MS).unref();
    socket
      .on('error', () => undefined)
      .on('close', () => {
        clearTimeout(timer);
        waiting.delete(socket);
      });
    onFirstLine(socket, (line) => {
      void answer(line, token, controls).then((reply) =>
        socket.end(`${JSON.stringify(reply)}\n`, () => socket.destroy()),
      );
    });
  });
  await once(server.listen(0, HOST), 'listening');

  const path = join(folder, ADDRESS_FILE);
  const close = (): void => {
    server.close();
    for (const socket of waiting) socket.destroySoon();
    rmSync(path, { force: true });
  };
  try {
    const address: Address = { port: (server.address() as AddressInfo).port, token };
    writeAtomic(path, JSON.stringify(address), PRIVATE);
  } catch (error) {
    server.close();
    throw error;
  }
  return close;
}

function onFirstLine(socket: Socket, then: (line: string) => void): void {
  let received = Buffer.alloc(0);
  socket.on('data', function take(chunk: Buffer) {
    received = Buffer.concat([received, chunk]);
    const end = received.indexOf('\n');
    if ((end < 0 ? received.length : end) > MAX_LINE_BYTES) socket.destroy();
    else if (end >= 0) {
      socket.off('data', take).pause();
      then(received.toString('utf8', 0, end));
    }
  });
}

async function answer(line: string, token: string, controls: Controls): Promise<Reply> {
  try {
    const { command, text } = readRequest(line, token);
    if (command === 'send' && typeof text === 'string') await controls.send(text);
    else if (command === 'stop') setImmediate(() => controls.stop());
    else if (command !== 'status')
      throw new IterateError('USAGE', 'There is no such command', {
        hint: 'Give status, stop, or send with a text.',
      });
    return { status: controls.status() };
  } catch (error) {
    const { code, message, hint } = toIterateError(error);
    return { error: { code, message, hint } };
  }
}

function readRequest(line: string, token: string): Record<string, unknown> {
  try {
    const request: unknown = JSON.parse(line);
    if (
      isRecord(request) &&
      timingSafeEqual(Buffer.from(String(request.token)), Buffer.from(token))
    )
      return request;
  } catch {
    // The line is not JSON, or its token has the wrong length.
  }
  throw new IterateError('UNAUTHORIZED', 'The token is missing or wrong', {
    hint: `Send the one in ${ADDRESS_FILE}.`,
  });
}
