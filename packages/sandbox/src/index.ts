export {
  type CheckpointOptions,
  type CheckpointStore,
  deleteCheckpoints,
  openCheckpoints,
  type Span,
} from '@ci/git';
