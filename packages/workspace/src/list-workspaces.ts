import { toIterateError } from '@ci/schema/internal';
import { openWorkspace, type Project } from './project.js';
import { type BrokenWorkspace, workspaceNames } from './snapshot.js';
import type { WorkspaceInfo } from './workspace.js';

/** Each workspace of the project, by name. One that cannot be read does not hide the rest. */
export function listWorkspaces(project: Project): Promise<(WorkspaceInfo | BrokenWorkspace)[]> {
  return Promise.all(
    workspaceNames(project).map((name) =>
      openWorkspace(project, name)
        .then((workspace) => workspace.getInfo())
        .catch((error: unknown) => ({
          name,
          path: `${project.workspacesDir}/${name}`,
          error: toIterateError(error),
        })),
    ),
  );
}
