// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { Branch } from './branch.js';
export { Checkpoints } from './checkpoints.js';
export { CommandSandbox, findSandboxProblem } from './commands/command-sandbox.js';
export { removePlaceholders } from './commands/placeholders.js';
export { COMMIT_HOOKS } from './commit-hooks.js';
export {
  isDependencyFolder,
  relocateDependencies,
  stampDependencies,
} from './dependency-folders.js';
export { findArtifactProblem, storeArtifacts } from './folders/artifacts.js';
export { confine, findBubblewrapProblem } from './folders/bubblewrap.js';
export { copyTree } from './folders/copy-tree.js';
export { compareKept, keepVersions, listKept } from './folders/kept-versions.js';
export { measureFolder } from './folders/measure-folder.js';
export { type Mount, mountOf, sourceOf } from './folders/mount.js';
export {
  belongsToOtherUser,
  claimRunFolder,
  holdsOnlyRuns,
  listRunFolders,
  type RunFolder,
  refuseRunFolder,
  removeRunFolder,
} from './folders/run-folders.js';
export { readEntry } from './folders/snapshot.js';
export {
  type Harvest,
  type Layout,
  layOutFolder,
  mountAgain,
  setAside,
} from './folders/step-folder.js';
export { type Delivery, deliver, findConflicts, isDelivered } from './folders/write-back.js';
export { ask, fromLatin1, type Git, gitIn, gitVersion, toLatin1 } from './git.js';
export { type Merge } from './merge.js';
export { type Comparison, compareSpans, streamPatch, streamPatches } from './patches.js';
export { ProjectFiles } from './project-files.js';
export {
  forgetWorktree,
  listWorktrees,
  removeIfEmpty,
  removeLargeTree,
  removeWorktrees,
} from './registered-worktrees.js';
export {
  isIgnored,
  listUncommitted,
  openRepository,
  type Repository,
  withoutIgnored,
} from './repository.js';
export { Trash } from './trash.js';
export { TreeFile } from './tree-file.js';
export { Worktree } from './worktree.js';
export { WorktreeFiles } from './worktree-files.js';
