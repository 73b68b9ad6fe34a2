export { previewPipeline, runPipeline } from '../control/shorthands.js';
export {
  type Cleaning,
  type CleanRequest,
  cleanPipelineRuns,
  listPipelineRuns,
  type PipelineRun,
} from './pipeline-runs.js';
export type { PipelinePreview, PipelineRequest } from './resolve-pipeline.js';
