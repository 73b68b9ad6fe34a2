import type { RunOptions } from '@ci/schema';
import type { ForgeHost, HostsRuns } from '../publish/run-published.js';

/** How to poll a forge. */
export interface Polling {
  /** Whether to do what there is to do now, and then return. */
  once?: boolean;
  /** The pause between two polls. 30 seconds by default. */
  intervalMs?: number;
  /** How many times one pull request's feedback is answered. 5 by default. */
  maxRounds?: number;
  /** The options for each run. */
  options?: RunOptions;
}

/** Which issues to work on. `sandbox` must be set in the options, or be true in the config. */
export interface WatchRequest extends HostsRuns, ForgeHost, Polling {
  label: string;
  /** How many issues to work on at once. 1 by default. */
  jobs?: number;
}
