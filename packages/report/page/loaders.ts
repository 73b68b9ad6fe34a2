import type { Deliverables, Diff, FileDiff, FileRequest } from '../src/model.js';

/** Where a run's view gets its diffs: from the report's own data, or from the dashboard's server. */
export interface Loaders {
  /** Loads an attempt's diff, by the index of its entry. */
  diff(this: void, index: number): Promise<Diff | undefined>;
  deliverables(this: void): Promise<Deliverables | undefined>;
  largeFile?(this: void, request: FileRequest): Promise<FileDiff | undefined>;
}
