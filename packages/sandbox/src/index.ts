export { Branch } from './branch.js';
export {
  type CheckpointOptions,
  Checkpoints,
  deleteCheckpoints,
  type Span,
} from './checkpoints.js';
export { findArtifactProblem, storeArtifacts } from './folders/artifacts.js';
export { confine, findBubblewrapProblem } from './folders/bubblewrap.js';
export { type Mount, mountOf, sourceOf } from './folders/mount.js';
export { isWithin, realPath } from './folders/paths.js';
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
export { streamPatches } from './patches.js';
export {
  listWorktrees,
  removeIfEmpty,
  removeWorktree,
  removeWorktrees,
} from './registered-worktrees.js';
export { listUncommitted, openRepository, type Repository } from './repository.js';
export { type Merge, Worktree } from './worktree.js';
