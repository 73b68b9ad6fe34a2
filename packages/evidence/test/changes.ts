import assert from 'node:assert';
import { runInNewContext } from 'node:vm';
import { type Change, divide, gatherEvidence, type Trial } from '../src/index.js';

export type Files = Record<string, string | undefined>;

export function changeOf(before: Files, changes: Files): Change {
  const after = { ...before, ...changes };
  return {
    changed: Object.keys(changes),
    before: async (path) => before[path],
    after: async (path) => after[path],
  };
}

/** Gathers evidence with checks that are functions of the files. Each returns whether it passes, or how it fails. */
export async function gather(
  before: Files,
  changes: Files,
  checks: Record<string, (files: Files) => boolean | object>,
  mutants = 0,
) {
  const trials: Trial[] = [];
  const commands = Object.keys(checks);
  const evidence = await gatherEvidence({
    division: await divide(changeOf(before, changes), { checks: commands }),
    checks: commands,
    mutants,
    async run(trial) {
      trials.push(trial);
      const { undone, mutated, limits } = trial;
      const files = { ...before, ...changes };
      for (const path of undone === 'all' ? Object.keys(changes) : undone)
        files[path] = before[path];
      if (mutated) files[mutated.path] = mutated.text;
      return commands
        .filter((it) => !limits || limits.has(it))
        .map((command) => {
          const ended = checks[command]?.(files);
          return {
            command,
            passed: ended === true,
            output: '',
            durationMs: 1000,
            ...(ended as object),
          };
        });
    },
  });
  return { ...evidence, kinds: evidence.concerns.map(({ kind }) => kind), trials };
}

/** Runs every JavaScript file as one script, the code before the tests. */
export function runsScripts(files: Files) {
  const paths = Object.keys(files)
    .filter((it) => it.endsWith('.js'))
    .sort((a, b) => Number(a.includes('test')) - Number(b.includes('test')));
  try {
    runInNewContext(paths.map((it) => files[it] ?? '').join('\n'), { assert }, { timeout: 200 });
    return true;
  } catch (error) {
    return { hasTimedOut: String(error).includes('timed out') };
  }
}
