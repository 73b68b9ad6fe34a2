import { digestText } from '@ci/files';
import type { Workspace } from '@ci/workspace';

/**
 * The id of a workspace's checkpoints. It includes the creation time, since two projects in one
 * repository may each have a workspace of this name.
 */
export async function checkpointsIdOf(workspace: Workspace): Promise<string> {
  return `${workspace.name}/${Date.parse((await workspace.getMetadata()).created)}`;
}

/** The id under which a workspace's jobs are kept in Redis and on the shared remote. */
export async function runIdOf(workspace: Workspace): Promise<string> {
  return digestText(await checkpointsIdOf(workspace)).slice(0, 16);
}
