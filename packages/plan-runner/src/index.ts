export { type DeleteRequest, deleteWorkspace } from './delete-workspace.js';
export type { Host } from './engine/job.js';
export type { RunResult } from './engine/run-job.js';
export { type InterviewResult, interview } from './goal/interview.js';
export { type Judgement } from './goal/judgement.js';
export type { GoalRequest } from './goal/resolve-goal.js';
export { type Preview, previewGoal, runGoal } from './goal/run-goal.js';
export { validateGoal } from './goal/validate-goal.js';
export { type VerifyRequest, verifyGoal } from './goal/verify-goal.js';
