export { type CheckpointOptions, Checkpoints, type Span } from './checkpoints.js';
export { gitVersion } from './git.js';
