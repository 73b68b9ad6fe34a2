export type { Metadata } from '@ci/schema';
export { checkConfigLayer, unknownKeyWarnings } from './config-files.js';
export {
  InvalidMetadataError,
  WorkspaceBusyError,
  WorkspaceExistsError,
  WorkspaceNotFoundError,
} from './errors.js';
export { importWorkspace } from './import-workspace.js';
export { isTransient, workspaceFile } from './layout.js';
export type { WorkspaceOptions } from './metadata-file.js';
export {
  createWorkspace,
  draftMetadata,
  findProject,
  hideWorkspacesFromGit,
  openProject,
  openWorkspace,
  type Project,
  type ProjectPlace,
  readProject,
  supervisorPath,
  supervisorsDir,
  workspaceConfig,
  workspacePath,
} from './project.js';
export { lockProjectFiles, lockWorkspace } from './run-lock.js';
export { findKey, type Level, readSettings, type Setting, writeSetting } from './settings.js';
export {
  type BrokenWorkspace,
  listWorkspaces,
  readSnapshot,
  type WorkspaceSnapshot,
} from './snapshot.js';
export {
  isRequested,
  leaveNote,
  listNotes,
  type Request,
  readNote,
  removeNote,
  request,
  withdraw,
} from './steering.js';
export {
  deleteTemplate,
  findTemplate,
  listTemplates,
  readTemplate,
  type SaveTemplateOptions,
  saveTemplate,
  type Template,
  type TemplatePlace,
  type TemplateScope,
  useTemplate,
} from './templates.js';
export {
  type CompletionStatus,
  type ValidationResult,
  Workspace,
  type WorkspaceConfigUpdates,
  type WorkspaceInfo,
  type WorkspaceStatus,
} from './workspace.js';
