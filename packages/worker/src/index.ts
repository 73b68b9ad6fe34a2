export { runOnWorkers } from './coordinator/run-on-workers.js';
export { stopOnWorkers } from './coordinator/stop-on-workers.js';
export {
  listWorkers,
  runWorker,
  type WorkerRequest,
  type WorkerStatus,
} from './worker/run-worker.js';
