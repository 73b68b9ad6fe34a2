// Prints each app's line coverage from V8's raw data, counted as vitest counts the packages', and fails below the floor.
import { readdirSync, readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { join } from 'node:path';
import { mergeScriptCovs } from '@bcoe/v8-coverage';
import convert from 'ast-v8-to-istanbul';
import { parseAstAsync } from 'vitest/node';

const FLOOR = 80;
const [folder = ''] = process.argv.slice(2);
const read = (...path: string[]): string => readFileSync(join(folder, ...path), 'utf8');

let merged: Profiler.ScriptCoverage[] = [];
for (const name of readdirSync(join(folder, 'raw'))) {
  const own = readScripts(name).filter(({ url }) => url.endsWith('/coverage/main.cjs'));
  if (own.length > 0) merged = [mergeScriptCovs([...merged, ...own])];
}

const code = read('main.cjs');
const sourceMap = JSON.parse(read('main.cjs.map')) as Parameters<typeof convert>[0]['sourceMap'];
const files = await convert({
  code,
  sourceMap,
  ast: parseAstAsync(code),
  coverage: mergeScriptCovs(merged),
});

for (const app of ['apps/cli', 'packages/report']) {
  const lines = new Map<string, boolean>();
  for (const { path, statementMap, s: counts } of Object.values(files)) {
    for (const [id, { start }] of path.includes(`/${app}/src/`)
      ? Object.entries(statementMap)
      : []) {
      const line = `${path}:${start.line}`;
      lines.set(line, lines.get(line) || Boolean(counts[id]));
    }
  }
  const percent = (100 * [...lines.values()].filter(Boolean).length) / lines.size;
  process.stdout.write(`${app}: ${percent.toFixed(1)}% of ${lines.size} lines\n`);
  if (!(percent >= FLOOR)) process.exitCode = 1;
}

function readScripts(name: string): Profiler.ScriptCoverage[] {
  try {
    return (JSON.parse(read('raw', name)) as { result: Profiler.ScriptCoverage[] }).result;
  } catch {
    // Some tests kill a process while it writes this.
    return [];
  }
}
