export type { PipelineRequest } from './resolve-pipeline.js';
export { type PipelinePreview, previewPipeline, runPipeline } from './run-pipeline.js';
export {
  type Cleaning,
  type CleanRequest,
  cleanPipelineRuns,
  listPipelineRuns,
  type PipelineRun,
} from './runs.js';
