// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { checkConfigLayer, readConfigFile, unknownKeyWarnings } from './config-files.js';
export {
  hiddenCheckLabel,
  readHiddenChecks,
  revealHiddenChecks,
  writeHiddenChecks,
} from './hidden-checks.js';
export { isTransient, workspaceFile } from './layout.js';
export { draftMetadata } from './metadata-file.js';
export {
  findProject,
  hideWorkspaces,
  readProject,
  supervisorPath,
  supervisorsDir,
  workspaceConfig,
  workspacePath,
} from './project.js';
export { resetRun } from './reset-run.js';
export { retireRun } from './retire-run.js';
export { lockProjectFiles, lockWorkspace } from './run-lock.js';
export { redactorFor, secretsOfProject, seenSecretsFile } from './secrets.js';
export { findKey } from './settings.js';
export { readSnapshot, readSnapshots, type WorkspaceSnapshot } from './snapshot.js';
export {
  deliveryOf,
  isRequested,
  leaveNote,
  listNotes,
  readNote,
  removeNote,
  request,
  withdraw,
} from './steering.js';
