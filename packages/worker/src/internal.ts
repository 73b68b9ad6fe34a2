// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { dropRun } from './coordinator/drop-run.js';
export { openWorkers } from './coordinator/open-workers.js';
export { runWorkerWith } from './worker/run-worker.js';
