export { type RunProgress, readProgress, type StepProgress } from './progress.js';
export { readEvents } from './read-journal.js';
export { readStatusFile, type StatusReading } from './status-file.js';
export { findTaskLists, readTaskList, type Task, tasksLeft } from './task-list.js';
export type { Watcher } from './watch-files.js';
export { type WatchOptions, watchStatusFile } from './watch-status.js';
