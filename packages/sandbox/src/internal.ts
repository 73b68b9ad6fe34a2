// For the other packages and the CLI, which are released together with this one. None of it is promised.

export { Branch } from './branch.js';
export { Checkpoints } from './checkpoints.js';
export { findArtifactProblem, storeArtifacts } from './folders/artifacts.js';
export { confine, findBubblewrapProblem } from './folders/bubblewrap.js';
export { type Mount, mountOf, sourceOf } from './folders/mount.js';
export {
  claimRunFolder,
  holdsOnlyRuns,
  isOthers,
  listRunFolders,
  type RunFolder,
  refuseRunFolder,
  removeRunFolder,
} from './folders/run-folders.js';
export { readEntry } from './folders/snapshot.js';
export { type Harvest, layOutFolder, setAside } from './folders/step-folder.js';
export { survey } from './folders/survey.js';
export { type Delivery, deliver, findConflicts } from './folders/write-back.js';
export { gitVersion } from './git.js';
export * from './index.js';
export { streamPatches } from './patches.js';
export {
  listWorktrees,
  removeIfEmpty,
  removeWorktree,
  removeWorktrees,
} from './registered-worktrees.js';
export { listUncommitted, openRepository, type Repository } from './repository.js';
export { Worktree } from './worktree.js';
