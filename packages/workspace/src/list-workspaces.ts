import { openWorkspace, type Project } from './project.js';
import { type BrokenWorkspace, readSnapshots } from './snapshot.js';
import type { WorkspaceInfo } from './workspace.js';

/** Each workspace of the project, by name. One that cannot be read does not hide the rest. */
export async function listWorkspaces(
  project: Project,
): Promise<(WorkspaceInfo | BrokenWorkspace)[]> {
  return Promise.all(
    Array.from(readSnapshots(project), async (it) =>
      'error' in it ? it : (await openWorkspace(project, it.name)).getInfo(),
    ),
  );
}
