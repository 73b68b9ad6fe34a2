export { runOnWorkers, stopOnWorkers, workers } from './coordinator/plugin.js';
export {
  listWorkers,
  runWorker,
  type WorkerRequest,
  type WorkerStatus,
} from './worker/run-worker.js';
