#!/usr/bin/env node
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const name = process.argv[2] ?? '';
if (name === 'supervise' && process.argv[3] !== 'replay') runLean('supervisor.cjs');
else if (['init', 'list', 'show', 'reset'].includes(name)) runCached('quick.cjs', name);
else runCached('main.cjs', ['run', 'plan', 'pipeline'].includes(name) ? name : 'other');

/**
 * For a process that stays all night, memory counts for more than speed. Without the optimising compiler, and with
 * a small heap that is collected whole, it holds a third less. It still reads far faster than the client prints.
 */
function runLean(bundle: string): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString(
    '--no-opt --no-maglev --optimize-for-size --gc-global --semi-space-growth-factor=1',
  );
  require(join(__dirname, bundle));
}

/**
 * Compiling a bundle takes longer than most commands do. So each command's bytecode is kept
 * beside it, as Python does with .pyc files. Where that folder cannot be written, it does without.
 */
function runCached(bundle: string, cacheName: string): void {
  const filename = join(__dirname, bundle);
  const cachePath = join(__dirname, `${cacheName}.v8-cache`);
  const source = readFileSync(filename);
  const cachedData = readCache(cachePath, source);
  const script = new Script(`(function (require, __dirname) {${source.toString()}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', () => writeCache(cachePath, [source, script.createCachedData()]));
  (script.runInThisContext() as (load: NodeJS.Require, folder: string) => void)(require, __dirname);
}

// V8 rejects bytecode from another version of itself, but tells sources apart only by length.
// So a cache begins with the source that it was made from.
function readCache(path: string, source: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(path);
    return source.equals(cache.subarray(0, source.length))
      ? cache.subarray(source.length)
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(path: string, parts: Buffer[]): void {
  try {
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, Buffer.concat(parts), { flush: true });
    renameSync(draft, path);
  } catch {
    // Without the cache, the next start is only slower.
  }
}
