// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { openWorkers } from './coordinator/open-workers.js';
export { stopJobs } from './coordinator/stop-jobs.js';
export { runWorkerWith } from './worker/run-worker.js';
