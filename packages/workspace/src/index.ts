export type { Metadata } from '@ci/schema';
export {
  InvalidMetadataError,
  WorkspaceBusyError,
  WorkspaceExistsError,
  WorkspaceNotFoundError,
} from './errors.js';
export { workspaceFile } from './layout.js';
export type { WorkspaceOptions } from './metadata-file.js';
export {
  createWorkspace,
  draftMetadata,
  hideWorkspacesFromGit,
  openProject,
  openWorkspace,
  type Project,
  reopenProject,
  workspaceConfig,
  workspacePath,
} from './project.js';
export { lockProjectFiles, lockWorkspace } from './run-lock.js';
export {
  type BrokenWorkspace,
  listWorkspaces,
  readSnapshot,
  type WorkspaceSnapshot,
} from './snapshot.js';
export {
  type CompletionStatus,
  type ValidationResult,
  Workspace,
  type WorkspaceConfigUpdates,
  type WorkspaceInfo,
  type WorkspaceStatus,
} from './workspace.js';
