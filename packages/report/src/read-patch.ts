import { streamPatch } from '@ci/git/internal';
import { IterateError, listSome } from '@ci/schema';
import { openWorkspace } from '@ci/workspace';
import { NET_CHANGE_LIMITS } from './changes/limits.js';
import { listFilesWithoutCopy, withComparison } from './changes/net-change.js';
import { PatchReader } from './changes/patch-reader.js';
import { FollowedWorkspace } from './followed-workspace.js';
import type { FileDiff } from './model.js';
import type { RunRequest } from './render-report.js';

/** A run's net change. */
export interface Patch {
  /**
   * The patch in the form that `git apply` takes, with renames and binary files. It is not
   * redacted.
   */
  patch: Buffer;
  /** The changed files, relative to the project. `from` is the old path of a renamed file. */
  files: Pick<FileDiff, 'path' | 'status' | 'from' | 'added' | 'removed'>[];
  /**
   * Whether the patch is a goal's work so far in its worktree, which is not proven and not on the
   * branch.
   */
  isUnlanded: boolean;
}

/** Limits under which every file is listed, and none of its lines are kept. */
const NAMES_ONLY_LIMITS = {
  ...NET_CHANGE_LIMITS,
  perFile: 0,
  perGeneratedFile: 0,
  files: Number.POSITIVE_INFINITY,
};

/**
 * Reads a run's net change, over all of its starts.
 * @throws IterateError if part of the change is no longer stored.
 */
export async function readPatch({ project, name, env }: RunRequest): Promise<Patch> {
  const { path } = await openWorkspace(project, name);
  const { changeLocation } = new FollowedWorkspace({ name, path }).read();
  const withoutCopy = listFilesWithoutCopy(changeLocation);
  if (withoutCopy.length > 0)
    throw new IterateError('NO_DIFF', `No copy was kept of ${listSome(withoutCopy, 5)}`, {
      hint: `A pipeline keeps none of a file outside the project, or over 32 MiB. See the rest: claude-iterate report ${name}`,
    });

  const chunks: Buffer[] = [];
  const files = await withComparison(
    { project, path, env },
    changeLocation,
    [],
    async (comparison) => {
      const reader = new PatchReader({
        redact: (text) => text,
        limits: NAMES_ONLY_LIMITS,
        prefix: comparison.prefix,
      });
      reader.begin();
      await streamPatch(comparison, { binary: true }, (chunk) => {
        chunks.push(chunk);
        reader.write(chunk);
      });
      return reader.end()[0]?.files ?? [];
    },
  );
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
    isUnlanded: changeLocation.kind === 'spans' && changeLocation.isUnlanded === true,
  };
}
