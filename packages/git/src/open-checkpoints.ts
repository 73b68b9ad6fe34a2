import type { Changes } from '@ci/schema';
import type { CheckpointOptions, Span } from './checkpoints.js';
import { ProjectFiles } from './project-files.js';

/** Snapshots of a folder's files, each known by an id. */
export interface CheckpointStore {
  /** The checkpoint that was taken when the store was opened. */
  readonly opening: string;
  /**
   * Takes a checkpoint of the files and returns its id. If no file changed, that is the previous
   * id.
   */
  take(label: string): Promise<string>;
  /** The files that differ, with their added and removed lines. */
  changes(span: Span): Promise<Changes['files']>;
  /** The first `mostBytes` of the patch between two checkpoints. */
  patch(span: Span, mostBytes: number): Promise<{ text: string; cut: boolean }>;
  /** A file's content at a checkpoint, or undefined if the checkpoint does not hold it. */
  read(checkpoint: string, path: string): Promise<Buffer | undefined>;
}

/** Opens a store and takes a first checkpoint. It touches no branch, index or file, and needs no repository. */
export async function openCheckpoints(options: CheckpointOptions): Promise<CheckpointStore> {
  const files = await ProjectFiles.open(options);
  const { checkpoints } = files;
  return {
    opening: checkpoints.opening,
    take: (label) => files.take(label),
    changes: (span) => checkpoints.changes(span),
    patch: (span, mostBytes) => checkpoints.patch(span, mostBytes),
    read: (checkpoint, path) => checkpoints.read(checkpoint, path),
  };
}
