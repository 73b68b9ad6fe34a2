export { describeEnding, describeEvent, type EventLine } from './describe-event.js';
export { fold } from './fold.js';
export { readRunState } from './fold-cache.js';
export { Journal } from './journal.js';
export { readEvents } from './read-journal.js';
export { isDone, newRunState, type RunState, type StepState } from './run-state.js';
export {
  claimWarnings,
  clearStatusFile,
  readStatusFile,
  remainingCount,
  type StatusReading,
} from './status-file.js';
export { type WatchOptions, watchStatusFile } from './watch-status.js';
