export { type CheckpointOptions, deleteCheckpoints, type Span } from './checkpoints.js';
export { type CheckpointStore, openCheckpoints } from './open-checkpoints.js';
