import { useEffect, useState } from 'preact/hooks';
import type { Deliverables, Diff, FileDiff, FileRequest } from '../src/model.js';

/** Where a run's view gets its diffs: from the report's own data, or from the dashboard's server. */
export interface Loaders {
  /** Loads an attempt's diff, by the index of its entry. */
  diff(this: void, index: number): Promise<Diff | undefined>;
  /** With `since`, the change is only what came after that stamp. */
  deliverables(this: void, since?: string): Promise<Deliverables | undefined>;
  largeFile?(this: void, request: FileRequest & { since?: string }): Promise<FileDiff | undefined>;
}

/**
 * Loads a run's changes and artifacts, and again whenever `stamp` changes. The last result stays
 * meanwhile. If `since` is the empty string, nothing is loaded.
 */
export function useDeliverables(
  loaders: Loaders,
  stamp: string,
  since?: string,
): Deliverables | 'failed' | undefined {
  const [deliverables, setDeliverables] = useState<Deliverables | 'failed'>();
  useEffect(() => {
    let isCurrent = true;
    if (since === '') setDeliverables(undefined);
    else
      void loaders.deliverables(since).then((it) => isCurrent && setDeliverables(it ?? 'failed'));
    return () => {
      isCurrent = false;
    };
  }, [stamp, since, loaders]);
  return deliverables;
}
