import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isAlive } from '@ci/testkit';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createTail, endMarkedProcesses } from '../src/internal.js';
import { markVariable } from '../src/process/end-tree.js';
import { createLineReader } from '../src/process/line-reader.js';
import { readFromPs } from '../src/process/process-table.js';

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

test('ps finds a marked process, for systems without /proc', async () => {
  const mark = `ps${process.pid}`;
  const pid = await sleeper(mark);
  expect(readFromPs(markVariable(mark)).filter(({ marked }) => marked)).toMatchObject([
    { pid, parent: process.pid, session: pid },
  ]);
});
