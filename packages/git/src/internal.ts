// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { Branch } from './branch.js';
export {
  type ChangedFile,
  findHeldTexts,
  listHeldBlobs,
  readChangedFiles,
  type Versions,
} from './changed-files.js';
export { Checkpoints } from './checkpoints.js';
export { COMMIT_HOOKS } from './commit-hooks.js';
export { Dependencies } from './dependencies.js';
export { isDependencyFolder, isOutputFolder, relocateDependencies } from './dependency-folders.js';
export { migrateWorktree } from './format-1-worktree.js';
export { ask, FETCH, fromLatin1, type Git, gitIn, gitVersion, IDENTITY } from './git.js';
export { stampIgnoredFiles } from './ignored-changes.js';
export { findIgnoredWork, keepIgnoredWork, rankLikelyNeeded } from './ignored-work.js';
export { findLinkBack } from './links-back.js';
export { type Merge } from './merge.js';
export { pathOfHeader, unquotePath } from './patch-paths.js';
export { type Comparison, compareSpans, streamPatch, streamPatches } from './patches.js';
export { withoutCredentials } from './private-repository.js';
export { MAX_NEW_FILE_BYTES, ProjectFiles } from './project-files.js';
export { toProjectPath } from './project-path.js';
export {
  forgetWorktree,
  readGitDir,
} from './registered-worktrees.js';
export { Relocation } from './relocation.js';
export {
  findBranchTip,
  isIgnored,
  isTooOldForBranches,
  listIgnoredIn,
  listUncommitted,
  OLDEST_VERSION,
  openRepository,
  type Repository,
  withoutIgnored,
} from './repository.js';
export { Savepoint } from './savepoint.js';
export { listSubmodules } from './submodules.js';
export { Trash } from './trash.js';
export { TreeFile } from './tree-file.js';
export { TreePair } from './tree-pair.js';
export { type Differences, Worktree } from './worktree.js';
export { WorktreeFiles } from './worktree-files.js';
export { deleteWorktreeFolder, hasWorktreeFolder, WorktreeFolder } from './worktree-folder.js';
