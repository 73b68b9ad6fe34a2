export { type DeleteRequest, deleteWorkspace } from './control/delete-workspace.js';
export {
  type DetachHost,
  type DetachRequest,
  detach,
  detachRun,
  serveDetached,
} from './control/detach-run.js';
export { type Draft, type DraftRequest, draftPlan } from './control/draft-plan.js';
export { type InterviewResult, interview } from './control/interview.js';
export {
  type CommitsEvidence,
  type CommitsRequest,
  judgeCommits,
} from './control/judge-commits.js';
export type { Judgement } from './control/judgement.js';
export {
  type AnyPreview,
  type PreparedRun,
  prepareRun,
  type RunRequest,
} from './control/prepare-run.js';
export { preview } from './control/preview.js';
export { type ForgetRequest, resetWorkspace } from './control/reset-workspace.js';
export { run } from './control/run.js';
export { completeOrder, type FullOrder, nameOfRun, type RunOrder } from './control/run-order.js';
export { saveDetection } from './control/save-detection.js';
export { previewGoal, previewPlan, resumeRun, runGoal, runPlan } from './control/shorthands.js';
export { stopRun } from './control/stop-run.js';
export { type Undo, type UndoRequest, undoRun } from './control/undo/undo.js';
export { validateGoal } from './control/validate-goal.js';
export { type VerifyRequest, verifyGoal } from './control/verify-goal.js';
export { type Detection, detect } from './detect/detect.js';
export type { RunResult } from './engine/run-job.js';
export type { RunHost, UpstreamPlugin, WorkersPlugin } from './model/host.js';
export { type Host } from './model/host.js';
export { type Preview, type PreviewStep } from './model/preview.js';
export type { SettingSource, SourcedSettings } from './model/settings.js';
export type { GoalRequest } from './sources/goal/resolve-goal.js';
export { type PlanPreview } from './sources/plan/describe-plan.js';
export type { PlanRequest } from './sources/plan/resolve-plan.js';
export { workspaceNameOf } from './sources/source-file.js';
