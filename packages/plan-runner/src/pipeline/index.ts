export {
  type Cleaning,
  type CleanRequest,
  cleanPipelineRuns,
  listPipelineRuns,
  type PipelineRun,
} from '../control/pipeline-runs.js';
export { type PipelinePreview, previewPipeline, runPipeline } from '../control/run-pipeline.js';
export type { PipelineRequest } from '../sources/pipeline/resolve-pipeline.js';
