export { type PipelinePreview, previewPipeline, runPipeline } from '../control/run-pipeline.js';
export {
  type Cleaning,
  type CleanRequest,
  cleanPipelineRuns,
  listPipelineRuns,
  type PipelineRun,
} from './pipeline-runs.js';
export type { PipelineRequest } from './resolve-pipeline.js';
