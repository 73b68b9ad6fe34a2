export {
  type CheckpointOptions,
  Checkpoints,
  deleteCheckpoints,
  type Span,
} from './checkpoints.js';
export { gitVersion } from './git.js';
