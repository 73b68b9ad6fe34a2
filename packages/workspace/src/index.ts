export type { Metadata } from '@ci/schema';
export {
  InvalidMetadataError,
  WorkspaceBusyError,
  WorkspaceExistsError,
  WorkspaceNotFoundError,
} from './errors.js';
export { importWorkspace } from './import-workspace.js';
export { listWorkspaces } from './list-workspaces.js';
export type { WorkspaceOptions } from './metadata-file.js';
export {
  createWorkspace,
  openProject,
  openWorkspace,
  type Project,
  type ProjectPlace,
} from './project.js';
export { type Level, readSettings, type Setting, writeSetting } from './settings.js';
export type { BrokenWorkspace } from './snapshot.js';
export { pauseRun, type TellOptions, tellRun, unpauseRun } from './steer-run.js';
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
