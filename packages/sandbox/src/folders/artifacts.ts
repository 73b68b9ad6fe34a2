import { cpSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  isWithin,
  makeFolder,
  realPath,
  removeTree,
  scratchPathBeside,
  statIfPresent,
} from '@ci/files';
import { takeSnapshot } from '@ci/files/internal';
import { errorCode } from '@ci/schema';

/**
 * Explains why a step's artifact cannot be handed on, as a phrase to follow the artifact's name.
 * The runner is not confined, so it must not follow a link to something that the step could not
 * see.
 */
export function findArtifactProblem(folder: string, path: string): string | undefined {
  const kindOf = (it: string): 'file' | 'folder' | 'missing' | 'foreign' => {
    try {
      const stats = statIfPresent(it);
      if (!stats) return 'missing';
      if (!isWithin(realPath(it), folder)) return 'foreign';
      return stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'foreign';
    } catch (error) {
      if (errorCode(error) === 'ELOOP') return 'foreign';
      throw error;
    }
  };
  const artifact = join(folder, path);
  const kind = kindOf(artifact);
  if (kind === 'missing') return 'was not written';
  if (kind === 'foreign') return "is not a file or folder within the step's own";
  const odd = [...(kind === 'folder' ? takeSnapshot(artifact) : [])].find(
    ([name, entry]) => entry.kind !== 'folder' && kindOf(join(artifact, name)) !== 'file',
  );
  return odd && `holds ${odd[0]}, which is not a file within the step's folder`;
}

/** Replaces the folder `store` with copies of these files and folders, by name. */
export function storeArtifacts(store: string, artifacts: Record<string, string>): void {
  makeFolder(dirname(store), 0o700);
  const draft = scratchPathBeside(store);
  mkdirSync(draft);
  for (const [name, from] of Object.entries(artifacts))
    cpSync(realPath(from), join(draft, name), { recursive: true, dereference: true });
  removeTree(store);
  renameSync(draft, store);
}
