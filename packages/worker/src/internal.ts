// For the other packages and the CLI, which are released together with this one. None of it is promised.

export { openWorkers } from './coordinator/open-workers.js';
export { stopJobs } from './coordinator/stop-jobs.js';
export * from './index.js';
export { runWorkerWith } from './worker/run-worker.js';
