#!/usr/bin/env node
// Compiling the bundle takes longer than most commands do. So each command's bytecode is kept
// beside it, as Python does with .pyc files. Where that folder cannot be written, it does without.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const name = process.argv[2] ?? '';
const isQuick = ['init', 'list', 'show', 'reset'].includes(name);
const bundlePath = join(__dirname, isQuick ? 'quick.cjs' : 'main.cjs');
const cachePath = join(
  __dirname,
  `${isQuick || ['run', 'plan', 'pipeline'].includes(name) ? name : 'other'}.v8-cache`,
);

const source = readFileSync(bundlePath);
const cachedData = readCache();
const script = new Script(`(function (require) {${source.toString()}\n})`, {
  filename: bundlePath,
  cachedData,
});
if (!cachedData || script.cachedDataRejected) process.once('exit', writeCache);
(script.runInThisContext() as (load: NodeJS.Require) => void)(require);

// V8 rejects bytecode from another version of itself, but tells sources apart only by length.
// So a cache begins with the source that it was made from.
function readCache(): Buffer | undefined {
  try {
    const cache = readFileSync(cachePath);
    return source.equals(cache.subarray(0, source.length))
      ? cache.subarray(source.length)
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(): void {
  try {
    const draft = `${cachePath}.${process.pid}`;
    writeFileSync(draft, Buffer.concat([source, script.createCachedData()]), { flush: true });
    renameSync(draft, cachePath);
  } catch {
    // It is only slower without.
  }
}
