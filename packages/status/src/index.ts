export { ActivityFile, readActivity } from './activity.js';
export { describeEnding, describeEvent } from './describe-event.js';
export type { EventLine } from './event-line.js';
export { fold } from './fold.js';
export { readRunState } from './fold-cache.js';
export { NEW_LEDGER } from './fold-ledger.js';
export { Journal } from './journal.js';
export { followEvents, readEvents } from './read-journal.js';
export {
  breachesOf,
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
export {
  claimWarnings,
  clearStatusFile,
  readStatusFile,
  remainingCount,
  type StatusReading,
} from './status-file.js';
export { findTaskLists, readTaskList, type Task, tasksLeft } from './task-list.js';
export { type Watcher, watchFiles } from './watch-files.js';
export { type WatchOptions, watchStatusFile } from './watch-status.js';
