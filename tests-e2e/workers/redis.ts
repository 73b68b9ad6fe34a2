import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findFreePort } from '../free-port.js';

const PROGRAM = (process.env.PATH ?? '')
  .split(delimiter)
  .map((it) => join(it, 'redis-server'))
  .find(existsSync);

export const hasRedis = PROGRAM !== undefined;

/** A real Redis on loopback. */
export interface RedisServer {
  port: number;
  url: string;
  start(this: void): Promise<void>;
  kill(this: void): Promise<void>;
}

/** `settings` gives more arguments. Without any, it keeps every write in `folder`. */
export async function startRedis(
  folder: string,
  settings = (_port: number): string[] => ['--appendonly', 'yes', '--appendfsync', 'always'],
): Promise<RedisServer> {
  const port = await findFreePort();
  const args = [
    '--bind',
    '127.0.0.1',
    '--port',
    String(port),
    '--dir',
    folder,
    '--save',
    '',
    ...settings(port),
  ];
  let child: ChildProcess | undefined;
  const start = (): Promise<void> =>
    new Promise((resolve, reject) => {
      child = spawn(PROGRAM ?? '', args, { env: {} });
      child.stdout?.on('data', (text: Buffer) => text.includes('Ready to accept') && resolve());
      child.on('exit', () => reject(new Error('Redis has ended')));
    });
  await start();
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    start,
    async kill() {
      if (child?.kill('SIGKILL')) await once(child, 'exit');
    },
  };
}
