import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Span } from './checkpoints.js';
import { ask, type Git, gitIn, splitEntries } from './git.js';
import type { StoreOptions } from './open-store.js';

// Nothing here writes to the store, so a run may be live.

const ID = /^[0-9a-f]{40,64}$/;

/** Two trees to compare, and a git that can read them. */
export interface Comparison {
  git: Git;
  from: string;
  to: string;
  /** The project's folder within the trees: empty, or ending in a slash. */
  prefix: string;
  /** Which files are compared. By default all are. */
  pathspec?: string[];
}

export interface PatchOptions {
  /** Git treats a larger file as binary, and so spends no time comparing it. */
  largestBytes?: number;
  /** Whether binary files are given in full, so that the patch can be applied. */
  binary?: boolean;
}

/**
 * Streams the patches of many spans of checkpoints from one git process. Each patch follows a line
 * that holds only its span's `to`. `reader` receives the spans that the store still has, in the
 * order of their patches.
 */
export async function streamPatches<Wanted extends Span>(
  store: StoreOptions & PatchOptions,
  spans: Wanted[],
  reader: (found: Wanted[]) => (chunk: Buffer) => void,
): Promise<void> {
  const git = gitOf(store);
  const found = await keepPresent(git, spans);
  if (found.length === 0) return;
  await git([...diffTree(store), '--stdin', '--always', '--relative'], {
    input: lines(found.map(({ from, to }) => `${to} ${from}`)),
    mostBytes: 0,
    onOutput: reader(found),
  });
}

/**
 * Describes the net change of several spans. A file that changed only between spans was changed by
 * the user, and is left out. Returns undefined if the store no longer has all of the spans.
 */
export async function compareSpans(
  store: StoreOptions,
  spans: Span[],
): Promise<Comparison | undefined> {
  const git = gitOf(store);
  const [from, to] = [spans[0]?.from, spans.at(-1)?.to];
  if (!from || !to || (await keepPresent(git, spans)).length < spans.length) return undefined;
  const answer = await ask(git, ['rev-parse', '--show-prefix']);
  const comparison = { git, from, to, prefix: answer ?? '' };
  if (spans.length === 1) return comparison;

  const changedIn = async (some: Span[]): Promise<string[]> =>
    splitEntries(
      await git(['diff-tree', '--stdin', '--no-commit-id', '-r', '--name-only', '-z'], {
        input: lines(some.map((span) => `${span.to} ${span.from}`)),
      }),
    );
  const [all, touched] = [await changedIn([{ from, to }]), new Set(await changedIn(spans))];
  const [ours, users] = [all.filter((it) => touched.has(it)), all.filter((it) => !touched.has(it))];
  // The pathspec uses the shorter list, since the length of a command line is limited.
  const pathspec =
    ours.length > 0 && ours.length < users.length
      ? ours.map((path) => `:(top,literal)${path}`)
      : users.map((path) => `:(top,literal,exclude)${path}`);
  return { ...comparison, pathspec };
}

/** Streams one patch, with renames detected and with paths relative to the top of the repository. */
export async function streamPatch(
  { git, from, to, pathspec = [] }: Comparison,
  options: PatchOptions,
  onOutput: (chunk: Buffer) => void,
): Promise<void> {
  const paths = pathspec.every((it) => it.includes('exclude)')) ? [':/', ...pathspec] : pathspec;
  await git([...diffTree(options), '--no-relative', from, to, '--', ...paths], {
    mostBytes: 0,
    onOutput,
  });
}

function diffTree({ largestBytes, binary }: PatchOptions): string[] {
  const limit = largestBytes ? ['-c', `core.bigFileThreshold=${largestBytes}`] : [];
  return [...limit, 'diff-tree', '-r', '--find-renames', binary ? '--binary' : '--patch'];
}

function gitOf({ root, storeDir, env }: StoreOptions): Git {
  const own = join(storeDir, 'git');
  return gitIn(root, env, existsSync(own) ? { GIT_DIR: own, GIT_WORK_TREE: root } : {});
}

async function keepPresent<Wanted extends Span>(git: Git, spans: Wanted[]): Promise<Wanted[]> {
  const ids = spans.flatMap(({ from, to }) => [from, to]).filter((id) => ID.test(id));
  if (ids.length === 0) return [];
  const answer = await ask(git, ['cat-file', '--batch-check=%(objectname)'], { input: lines(ids) });
  const present = new Set(answer?.split('\n'));
  return spans.filter(({ from, to }) => [from, to].every((id) => ID.test(id) && present.has(id)));
}

function lines(items: string[]): Buffer {
  return Buffer.from(items.map((it) => `${it}\n`).join(''));
}
