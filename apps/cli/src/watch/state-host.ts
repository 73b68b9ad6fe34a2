import type { Host } from '@ci/plan-runner';
import type { RunEvent } from '@ci/schema';
import type { RunState } from '@ci/status/internal';

/** A host whose listener reads the run's whole state, as the views do. The libraries promise only its progress. */
export interface StateHost extends Host {
  onEvent?(this: void, event: RunEvent, state: RunState): void;
}
