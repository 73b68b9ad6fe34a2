// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { dropJobs } from './coordinator/left-jobs.js';
export { runWorkerWith } from './worker/run-worker.js';
