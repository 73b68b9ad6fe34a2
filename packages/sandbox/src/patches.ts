import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Span } from './checkpoints.js';
import { gitIn } from './git.js';
import type { StoreOptions } from './open-store.js';

const ID = /^[0-9a-f]{40,64}$/;

/** Git takes a larger file for binary, and so spends nothing on comparing it. */
const LARGEST_COMPARED = '1m';

/**
 * Streams the patches of many spans of checkpoints from one git. Each follows a line that holds only its `to`.
 * `reader` is given the spans that the store still has, in that order. It writes nothing, so a run may be live.
 */
export async function streamPatches<Wanted extends Span>(
  { root, storeDir, env }: StoreOptions,
  spans: Wanted[],
  reader: (found: Wanted[]) => (chunk: Buffer) => void,
): Promise<void> {
  const own = join(storeDir, 'git');
  const git = gitIn(root, env, existsSync(own) ? { GIT_DIR: own, GIT_WORK_TREE: root } : {});
  const lines = (items: string[]): Buffer => Buffer.from(items.map((it) => `${it}\n`).join(''));
  const ids = spans.flatMap(({ from, to }) => [from, to]).filter((id) => ID.test(id));
  if (ids.length === 0) return;
  const answers = new Set(
    (await git(['cat-file', '--batch-check=%(objectname)'], { input: lines(ids) }))
      .toString()
      .split('\n'),
  );
  const found = spans.filter(({ from, to }) =>
    [from, to].every((id) => ID.test(id) && answers.has(id)),
  );
  await git(
    [
      '-c',
      `core.bigFileThreshold=${LARGEST_COMPARED}`,
      'diff-tree',
      '--stdin',
      '--always',
      '-r',
      '--relative',
      '--patch',
    ],
    {
      input: lines(found.map(({ from, to }) => `${to} ${from}`)),
      mostBytes: 0,
      onOutput: reader(found),
    },
  );
}
