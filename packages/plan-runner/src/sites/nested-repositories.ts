import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Worktree } from '@ci/sandbox/internal';
import type { Run } from '../engine/run.js';
import type { TrackedStep } from '../engine/site.js';

/** Git would commit a repository that a scaffolder has made as a bare pointer, and lose its files. */
export async function flattenNestedRepositories(
  run: Run,
  step: TrackedStep,
  worktree: Worktree,
): Promise<void> {
  const folders = new Set<string>();
  for (const path of run.stateOf(step).touched ?? (await step.checkpoints.listFiles()))
    for (let above = dirname(path); above !== '.'; above = dirname(above)) folders.add(above);

  for (const folder of [...folders].filter((it) => existsSync(join(step.root, it, '.git')))) {
    const message = (await worktree.flatten(folder))
      ? `${folder} was a git repository of its own. Its files are committed, and its history is not.`
      : `${folder} is a submodule, so changes within it are not committed.`;
    run.recorder.warn(message, step);
  }
}
