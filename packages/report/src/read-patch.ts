import { streamPatch } from '@ci/sandbox/internal';
import { IterateError, listSome } from '@ci/schema';
import { openWorkspace } from '@ci/workspace';
import { OF_NET_CHANGE } from './changes/limits.js';
import { compare, inProjectOf, listUnkept } from './changes/net-change.js';
import { PatchReader } from './changes/patch-reader.js';
import { FollowedWorkspace } from './followed-workspace.js';
import type { RunRequest } from './render-report.js';

/** A run's net change. */
export interface Patch {
  /** As `git apply` takes it, with renames and binary files. Nothing in it is redacted. */
  patch: Buffer;
  /** Their paths are relative to the project. `from` is the old path of a file that was renamed. */
  files: {
    path: string;
    status: 'added' | 'deleted' | 'modified' | 'renamed';
    from?: string;
    added: number;
    removed: number;
  }[];
  /** Whether it is a goal's work so far in its worktree, which is not proven and not on the branch. */
  isUnlanded: boolean;
}

/** The files are listed, and none of their lines kept. */
const ONLY_NAMES = {
  ...OF_NET_CHANGE,
  ofFile: 0,
  ofGeneratedFile: 0,
  files: Number.POSITIVE_INFINITY,
};

/**
 * Reads what a run has changed on balance, over all of its starts.
 * @throws IterateError if that can no longer be told in full.
 */
export async function readPatch({ project, name, env }: RunRequest): Promise<Patch> {
  const { path } = await openWorkspace(project, name);
  const { subject } = new FollowedWorkspace({ name, path }).read();
  const unkept = listUnkept(subject);
  if (unkept.length > 0)
    throw new IterateError('NO_DIFF', `No copy was kept of ${listSome(unkept, 5)}`, {
      hint: `A pipeline keeps none of a file outside the project, or over 32 MiB. See the rest: claude-iterate report ${name}`,
    });

  const chunks: Buffer[] = [];
  const files = await compare({ project, path, env }, subject, [], async (comparison) => {
    const inProject = inProjectOf(comparison);
    const reader = new PatchReader({ redact: (text) => text, limits: ONLY_NAMES, inProject });
    reader.begin();
    await streamPatch(comparison, { binary: true }, (chunk) => {
      chunks.push(chunk);
      reader.write(chunk);
    });
    return reader.end()[0]?.files ?? [];
  });
  if (!files)
    throw new IterateError('NO_DIFF', `Git no longer has the checkpoints of ${name}`, {
      hint: 'They go with "clean", and do not come back with an archive. If the work was committed, ask git.',
    });
  return {
    patch: Buffer.concat(chunks),
    files: files.map(({ path: own, status, from, added, removed }) => ({
      path: own,
      status,
      from,
      added,
      removed,
    })),
    isUnlanded: subject.kind === 'spans' && subject.isUnlanded === true,
  };
}
