// For the other packages and the CLI, which are released together with this one. None of it is promised.

export { ActivityFile, readActivity } from './activity.js';
export { describeEnding, describeEvent } from './describe-event.js';
export type { EventLine } from './event-line.js';
export { fold } from './fold.js';
export { readRunState } from './fold-cache.js';
export { NEW_LEDGER } from './fold-ledger.js';
export * from './index.js';
export { Journal } from './journal.js';
export { followEvents } from './read-journal.js';
export {
  allBreaches,
  breachesOf,
  countUnpriced,
  hasManySteps,
  isDone,
  isSettled,
  type Ledger,
  nameOf,
  newRunState,
  type RunState,
  type StepState,
  type WorktreeState,
} from './run-state.js';
export { pipelineRuns } from './shelf.js';
export { claimWarnings, clearStatusFile, remainingCount } from './status-file.js';
export { watchFiles } from './watch-files.js';
