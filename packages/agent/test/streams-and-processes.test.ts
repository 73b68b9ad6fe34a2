import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isAlive, tempFolder, until } from '@ci/testkit';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTail, endMarkedProcesses } from '../src/internal.js';
import { markVariable } from '../src/process/end-tree.js';
import { createLineReader } from '../src/process/line-reader.js';
import { runProcess } from '../src/process/run-process.js';

function readInPieces(
  text: string,
  size: number,
  limits = { stringBytes: 1000, lineBytes: 10_000 },
) {
  const seen: string[] = [];
  const reader = createLineReader(limits, (line) => seen.push(line));
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
  reader.end();
  return seen;
}

const readSize = fc.integer({ min: 1, max: 9 });

test('lines come out whole wherever the reads fall, and overlong ones are skipped', () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !text.includes('\n'));
  fc.assert(
    fc.property(fc.array(line), readSize, (lines, size) => {
      const seen = readInPieces(lines.join('\n'), size, { stringBytes: 1000, lineBytes: 20 });
      expect(seen).toEqual(lines.filter((text) => Buffer.byteLength(text) <= 20));
    }),
    { seed: 3 },
  );
});

test('JSON whose strings were shortened still parses to the same structure, after any junk', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '"', '\\', '\n', '\x01', 'u', '{'),
    maxLength: 60,
  });
  fc.assert(
    fc.property(text, text, readSize, (junk, long, size) => {
      const lines = readInPieces(`${junk}\n${JSON.stringify({ long, after: [1, 'ok'] })}`, size, {
        stringBytes: 10,
        lineBytes: 100,
      });
      const parsed = JSON.parse(lines.at(-1) ?? '');
      expect(parsed).toEqual({ long: long.slice(0, parsed.long.length), after: [1, 'ok'] });
      expect(parsed.long.length).toBeLessThanOrEqual(10);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('a tail keeps only the end', () => {
  const tail = createTail(4);
  for (const text of ['abcdefgh', 'ij']) tail.push(Buffer.from(text));
  expect(tail.text()).toBe('ghij');
});

async function sleeper(mark: string) {
  const child = spawn('/bin/sleep', ['60'], { env: { [markVariable(mark)]: '1' }, detached: true });
  onTestFinished(() => void child.kill());
  await once(child, 'spawn');
  return child.pid ?? 0;
}

test('only processes that carry the mark are ended', async () => {
  const mark = `a${process.pid}`;
  const pids = [await sleeper(mark), await sleeper(`${mark}b`)];
  expect(await endMarkedProcesses(mark)).toBe(1);
  expect(pids.map(isAlive)).toEqual([false, true]);
});

/** Runs a script that prints the pid of a process which it leaves behind. */
function leave(script: string, mark: string, signal = new AbortController().signal) {
  let output = '';
  const onOutput = (chunk: Buffer) => {
    output += chunk;
  };
  const env = { PATH: process.env.PATH };
  const request = { command: '/bin/sh', args: ['-c', script], cwd: tempFolder(), env };
  const ended = runProcess({ ...request, mark, timeoutMs: 50_000, signal, onOutput });
  return { ended, pid: () => Number.parseInt(output, 10) };
}

describe.runIf(existsSync('/usr/bin/prlimit'))('on Linux', () => {
  test('a daemon that has left its session and its environment is ended, but not that of another command', async () => {
    const daemon = `env -i setsid -f sh -c 'echo $$; exec sleep 60 >&- 2>&-' | cat`;
    const stop = new AbortController();
    const other = leave(`${daemon}; sleep 60`, 'daemons', stop.signal);
    await until(other.pid);
    const { ended, pid } = leave(daemon, 'daemons');
    await ended;
    expect([pid() > 0, isAlive(pid()), isAlive(other.pid())]).toEqual([true, false, true]);
    stop.abort();
    await other.ended;
  });

  test.skipIf(spawnSync('redis-server', ['--version']).error)(
    'a Redis that has daemonized is ended',
    async () => {
      const start =
        'redis-server --port 0 --unixsocket socket --daemonize yes --pidfile pid >/dev/null';
      const { ended, pid } = leave(
        `${start}; until [ -s pid ]; do sleep 0.02; done; cat pid`,
        'redis',
      );
      await ended;
      expect([pid() > 0, isAlive(pid())]).toEqual([true, false]);
    },
  );
});

test('as on macOS, an orphan whose environment is hidden is found by its group', async () => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => void vi.restoreAllMocks());
  const mark = `ps${process.pid}`;
  const { ended, pid } = leave('(env -i sleep 60 & echo $!); exec env -i sleep 60', mark);
  await until(pid);
  expect(await endMarkedProcesses(mark)).toBe(3);
  expect(isAlive(pid())).toBe(false);
  await ended;
});

test('two runners that use one mark give their commands different ones', async () => {
  const markInNewRunner = async () => {
    vi.resetModules();
    return (await import('../src/process/end-tree.js')).newCommandMark('version').digits;
  };
  expect(await markInNewRunner()).not.toBe(await markInNewRunner());
});
