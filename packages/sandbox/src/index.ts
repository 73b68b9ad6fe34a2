export { Branch } from './branch.js';
export {
  type CheckpointOptions,
  Checkpoints,
  deleteCheckpoints,
  type Span,
} from './checkpoints.js';
export { gitVersion } from './git.js';
export {
  listWorktrees,
  removeIfEmpty,
  removeWorktree,
  removeWorktrees,
} from './registered-worktrees.js';
export { listUncommitted, openRepository, type Repository } from './repository.js';
export { type Merge, Worktree } from './worktree.js';
